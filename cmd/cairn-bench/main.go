// Cairn-bench times every tool, resource and command of the real binary, and
// any peer that it is given, interleaved in one run. docs/performance.md has the method.
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"time"
)

type options struct {
	cairn, engram, memory   string
	projectContext          string
	corpus, keep            string
	ranking                 string
	rules, tasks, revisions int
	rounds                  int
	patience                time.Duration
	seed                    uint64
	only                    *regexp.Regexp
}

func main() {
	o := options{only: regexp.MustCompile("")}
	sizes := flag.String("notes", "100,10000", "how many notes, as a comma-separated `list`; with none, only the unusual projects are timed")
	flag.StringVar(&o.cairn, "cairn", "", "the cairn `binary` (default: build this checkout)")
	flag.StringVar(&o.engram, "engram", "", "an engram `binary` to compare with")
	flag.StringVar(&o.memory, "memory", "", "a server-memory `binary` to compare with")
	flag.StringVar(&o.projectContext, "project-context", "", "a frontend-project-context `binary` to compare with")
	flag.StringVar(&o.corpus, "corpus", "", "a `folder` of Go source whose comments become the notes (default: the Go installation's)")
	flag.StringVar(&o.keep, "keep", "", "make the projects in this new `folder`, and leave them there")
	flag.StringVar(&o.ranking, "ranking", "", "time nothing; score recall on the labelled data in this comma-separated `list` of folders")
	flag.IntVar(&o.rules, "rules", 500, "how many contract items")
	flag.IntVar(&o.tasks, "tasks", 1000, "how many tasks")
	flag.IntVar(&o.revisions, "revisions", 5000, "how many revisions the oldest task has")
	flag.IntVar(&o.rounds, "rounds", 300, "how often each call is timed")
	flag.DurationVar(&o.patience, "patience", 3*time.Second, "stop timing a call once it has taken this long in all")
	flag.Uint64Var(&o.seed, "seed", 1, "chooses the texts and the calls")
	flag.Func("only", "time only the rows whose interface and name match this `regexp`", func(pattern string) (err error) {
		o.only, err = regexp.Compile(pattern)
		return err
	})
	flag.Parse()
	var err error
	if flag.Arg(0) == cannedArgument {
		err = serveCanned(flag.Arg(1))
	} else {
		err = run(context.Background(), o, strings.Fields(strings.ReplaceAll(*sizes, ",", " ")))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "cairn-bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, sizes []string) error {
	scratch, err := os.MkdirTemp("", "cairn-bench-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if o.cairn == "" {
		o.cairn = filepath.Join(scratch, "cairn")
		build := exec.CommandContext(ctx, "go", "build", "-o", o.cairn, "github.com/cairn/cairn/cmd/cairn")
		build.Env = append(os.Environ(), "CGO_ENABLED=0")
		if _, err := output(build); err != nil {
			return err
		}
	}
	if o.ranking != "" {
		return measureRanking(ctx, o.cairn, strings.Split(o.ranking, ","))
	}
	text, err := readCorpus(o.corpus)
	if err != nil {
		return err
	}
	for _, size := range sizes {
		notes, err := strconv.Atoi(size)
		if err != nil || notes < 1 {
			return fmt.Errorf("-notes: %q is not a count", size)
		}
		fmt.Fprintf(os.Stderr, "Preparing %d notes\n", notes)
		dir := filepath.Join(cmp.Or(o.keep, scratch), size)
		if err := measure(ctx, o, newFixture(o, text, dir, notes)); err != nil {
			return err
		}
	}
	return measureCorners(o, text, cmp.Or(o.keep, scratch))
}

// output runs a command that must succeed.
func output(command *exec.Cmd) ([]byte, error) {
	out, err := command.CombinedOutput()
	if err != nil {
		return out, fmt.Errorf("%s: %w\n%.2000s", command, err, out)
	}
	return out, nil
}
