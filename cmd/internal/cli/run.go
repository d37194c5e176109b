package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cairn/cairn/cmd/internal/runner"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/paths"
)

type runFlags struct {
	runner.Options
	schemas.Check
	verbose bool
}

func init() { register(runCommand) }

func runCommand(a *app) *cobra.Command {
	var f runFlags
	command := &cobra.Command{
		Use: "run [--inputs GLOB]... -- COMMAND [ARG...]", Short: "Run any command, or replay it on unchanged inputs", GroupID: groupAgent,
		Long: "Run a command in this folder and this environment, with no shell and an empty standard input.\n" +
			"With --inputs, a success is replayed while those files, the executable and the environment stay the same.\n" +
			"Globs start at this folder: quote them. The exit code is the command's.",
		DisableFlagsInUseLine: true,
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.SetInterspersed(false)
	flags.StringArrayVarP(&f.Inputs, "inputs", "i", nil, "a `GLOB` of files that it reads; repeatable")
	flags.StringArrayVar(&f.Exclude, "exclude", nil, "a `GLOB` to leave out of the inputs; repeatable")
	flags.StringArrayVarP(&f.Outputs, "outputs", "o", nil, "a `GLOB` of files that it writes; repeatable")
	flags.StringVar(&f.From, "from", "", "take the inputs from `SOURCE` filesystem (default) or git-worktree")
	flags.StringVar(&f.Timeout, "timeout", "", "end it after `TIME`, such as 90s or 5m")
	flags.IntVar(&f.MaxOutputMegabytes, "max-output", 0, "end it once it has printed `N` MiB (default 64)")
	flags.BoolVarP(&f.Force, "force", "f", false, "run even if it could be replayed")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "say why it is not replayed")
	flags.BoolVar(&f.Transcript, "transcript", false, "run, and keep all output in .cairn/local/transcripts")
	command.Args = func(command *cobra.Command, argv []string) error {
		f.Run = argv
		return f.validate(command.ArgsLenAtDash())
	}
	return a.reports(command, func(c call) (output, error) { return f.execute(c, a.asJSON), nil })
}

func (f runFlags) validate(dash int) error {
	switch argv := f.Run; {
	case len(argv) == 0:
		return schemas.BadInput("COMMAND", "it is missing", "give it after --, as in `cairn run --inputs 'src/**' -- make`")
	case dash < 0 && slices.Contains(argv, "--") && len(f.Inputs)+len(f.Outputs)+len(f.Exclude) > 0:
		return schemas.BadInput("COMMAND", fmt.Sprintf("%q comes before --, as if the shell had expanded a glob", argv[0]), "quote each glob, and put -- before the command")
	case f.From != "" && f.From != schemas.FromFilesystem && f.From != schemas.FromGitWorktree:
		return schemas.BadInput("--from", fmt.Sprintf("%q is not a source", f.From), "use filesystem or git-worktree")
	}
	if fault := matrix.Fault(f.Check); fault != "" {
		return schemas.BadInput("run", fault, "see `cairn run --help`")
	}
	return nil
}

// node makes a case of the command line, as seen from the working directory.
func (f runFlags) node(root string) *matrix.Node {
	check := f.Check
	here, _ := filepath.Abs(".")
	here, _ = filepath.EvalSymlinks(here)
	if folder, inside := paths.Relative(root, here); inside {
		check.Dir = folder
	}
	for _, globs := range [][]string{check.Inputs, check.Exclude, check.Outputs} {
		for i, given := range globs {
			glob := strings.TrimPrefix(given, "!")
			if !filepath.IsAbs(glob) {
				glob = path.Join(check.Dir, filepath.ToSlash(glob))
			}
			glob, _ = paths.Relative(root, glob) // One that leads outside is refused when the files are selected.
			globs[i] = glob
			if strings.HasPrefix(given, "!") {
				globs[i] = "!" + glob
			}
		}
	}
	name := "run-" + schemas.ShortDigest(12, append([]string{check.Dir}, check.Run...)...)
	return &matrix.Node{Case: schemas.Case{Name: name, Check: check, Open: true}}
}

// runOutput is what `cairn run --json` prints.
type runOutput struct {
	schemas.RunResult
	Deadends []schemas.Entry `json:"deadends,omitempty"`
}

func (f runFlags) execute(c call, asJSON bool) output {
	// A person sees the output as it comes. Anyone else gets its end, just as a replay would give it.
	live := !asJSON && term.IsTerminal(int(os.Stdout.Fd()))
	if live {
		f.Stdout, f.Stderr = os.Stdout, os.Stderr
	}
	ctx, stop := interruptible(c.ctx)
	defer stop()
	choice := matrix.Choice{Nodes: []*matrix.Node{f.node(c.Project.Root)}}
	summary := runner.Run(ctx, c.Project.Snapshot(), choice, f.Options, quietWatcher{f.verbose})
	result := summary.Results[0]
	if !asJSON {
		printRun(result, result.Replayed || !live)
		fmt.Fprint(os.Stderr, deadendsText(summary.Deadends))
	}
	out := output{value: runOutput{result, summary.Deadends}, exit: result.ExitCode}
	if result.Outcome == schemas.Unavailable {
		out.exit = exitOfUnmet(result)
	}
	return out
}

func printRun(result schemas.RunResult, withOutput bool) {
	say := func(text string) { fmt.Fprintln(os.Stderr, "cairn:", plain.Line(text)) }
	if withOutput {
		if result.DroppedBytes > 0 {
			say(fmt.Sprintf("the first %d bytes of output are left out; %s", result.DroppedBytes, cmp.Or(result.Transcript, "--transcript")+" keeps it all"))
		}
		_, _ = io.WriteString(os.Stdout, result.Output)
		_, _ = io.WriteString(os.Stderr, result.Stderr)
	}
	if result.Replayed || result.Outcome == schemas.Unavailable {
		say(runner.Summary(result))
	}
	for _, warning := range result.Warnings {
		say("warning: " + warning)
	}
	if result.Transcript != "" {
		say("transcript: " + result.Transcript)
	}
}

// quietWatcher leaves the streams to the command.
type quietWatcher struct{ verbose bool }

func (quietWatcher) Waiting(*matrix.Node) {
	fmt.Fprintln(os.Stderr, "cairn: waiting for another process that runs the same command")
}

func (w quietWatcher) Started(_ *matrix.Node, why string) {
	if w.verbose {
		fmt.Fprintln(os.Stderr, "cairn: running, since", plain.Line(why))
	}
}

func (quietWatcher) Ended(schemas.RunResult) {}
