package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/storetest"
)

var (
	replayRepo    = flag.String("replay", "../..", "replay the history of the git repository at this `path` over cited ranges")
	replayFrom    = flag.Int("replay.from", -1, "start this many commits after the first")
	replayCommits = flag.Int("replay.commits", 40, "replay this many commits")
	replayRanges  = flag.Int("replay.ranges", 200, "cite this many ranges")
)

// citedRange is the oracle's view of a cite: the text itself, and the file that git says it is in.
type citedRange struct {
	ref, path, text string
}

// TestReplayedHistoryKeepsCitesHonest asks the binary for every note's freshness at each commit of a real
// repository. The oracle shares no code with it: it keeps the cited text, and searches the file for it.
func TestReplayedHistoryKeepsCitesHonest(t *testing.T) {
	source, err := filepath.Abs(*replayRepo)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(filepath.Join(source, ".git")); err != nil {
		t.Skip("the sources are not in a git repository")
	}
	t.Parallel()
	repo := &cairntest.Repo{Repo: storetest.Repo{T: t, Dir: t.TempDir(), Env: cairntest.Env(t.TempDir())}}
	repo.Git("clone", "--quiet", "--shared", "--no-checkout", source, ".")
	commits := strings.Fields(repo.Git("rev-list", "--first-parent", "--reverse", "HEAD"))
	if len(commits) < 2 {
		t.Skip("the clone has no history")
	}
	from := *replayFrom
	if from < 0 {
		from = defaultStart(commits)
	}
	commits = commits[from:min(len(commits), from+*replayCommits+1)]
	repo.Git("checkout", "--quiet", commits[0])
	cited := citeRandomRanges(repo)

	var standing, keptFresh, changed, calledFresh, renamed int
	for i, commit := range commits[1:] {
		repo.Git("checkout", "--quiet", commit)
		renamed += followRenames(repo, cited, commits[i], commit)
		var list struct{ Results []schemas.Entry }
		if err := json.Unmarshal([]byte(repo.Cairn("knowledge", "--all", "--json")), &list); err != nil || len(list.Results) != len(cited) {
			t.Fatalf("listed %d notes: %v", len(list.Results), err)
		}
		files := map[string]string{}
		holds := func(path, text string) bool {
			if _, read := files[path]; !read {
				data, _ := os.ReadFile(filepath.Join(repo.Dir, path)) // A missing file holds no text.
				files[path] = unindented(strings.Split(string(data), "\n"))
			}
			return strings.Contains(files[path], text)
		}
		for _, note := range list.Results {
			c, fresh := cited[note.ID], note.Freshness == schemas.Fresh
			// Text that left its file may be called fresh only if it stands in the file that the reply names.
			named, _, _ := strings.Cut(note.Cites[0], ":")
			if !holds(c.path, c.text) && (!fresh || !holds(named, c.text)) {
				changed++
				if fresh {
					calledFresh++
					t.Errorf("%s is called fresh at %s", c.ref, commit)
				}
			} else {
				standing++
				if fresh {
					keptFresh++
				}
			}
		}
	}
	share := 100 * float64(keptFresh) / float64(standing)
	t.Logf("%d commits from %.7s, %d ranges, %d followed through a rename", len(commits)-1, commits[0], len(cited), renamed)
	t.Logf("text changed: %d, called fresh: %d; text stands: %d, called fresh: %d (%.2f%%)", changed, calledFresh, standing, keptFresh, share)
	if share < 99 {
		t.Error("fewer than 99% of the notes whose text stands are called fresh")
	}
}

// defaultStart is a fixed place in this project's history, so that a new commit cannot change the outcome.
func defaultStart(commits []string) int {
	const lastReplayed = 150
	return max(min(len(commits)-1, lastReplayed)-*replayCommits, 0)
}

func unindented(lines []string) string {
	var text strings.Builder
	for _, line := range lines {
		text.WriteString("\n" + strings.TrimSpace(line))
	}
	return text.String() + "\n"
}

// citeRandomRanges saves notes on ranges of 1 to 20 lines, each line of the repository being as likely a start as any other.
func citeRandomRanges(repo *cairntest.Repo) map[string]*citedRange {
	type start struct {
		path  string
		lines []string
		at    int
	}
	var starts []start
	for path := range strings.SplitSeq(strings.TrimSuffix(repo.Git("ls-files", "-z"), "\x00"), "\x00") {
		data, err := os.ReadFile(filepath.Join(repo.Dir, path))
		if err != nil || !utf8.Valid(data) || strings.Contains(string(data), "\x00") {
			continue
		}
		lines := strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")
		for at, line := range lines {
			if strings.TrimSpace(line) != "" {
				starts = append(starts, start{path, lines, at})
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	cited := map[string]*citedRange{}
	for _, pick := range random.Perm(len(starts)) {
		s := starts[pick]
		end := min(s.at+1+random.IntN(20), len(s.lines))
		ref := fmt.Sprintf("%s:%d-%d", s.path, s.at+1, end)
		result := repo.Run("", "learn", "--json", "--cite", ref, "About "+ref)
		var saved struct{ ID string }
		if json.Unmarshal([]byte(result.Stdout), &saved) != nil {
			repo.T.Logf("refused: %s", result.Stderr)
			continue
		}
		cited[saved.ID] = (&citedRange{ref, s.path, unindented(s.lines[s.at:end])})
		if len(cited) == *replayRanges {
			break
		}
	}
	return cited
}

func followRenames(repo *cairntest.Repo, cited map[string]*citedRange, from, to string) (followed int) {
	fields := strings.Split(repo.Git("diff", "-z", "--find-renames", "--diff-filter=R", "--name-status", from, to), "\x00")
	renames := map[string]string{}
	for ; len(fields) >= 3; fields = fields[3:] {
		renames[fields[1]] = fields[2]
	}
	for _, c := range cited {
		if next, found := renames[c.path]; found {
			c.path = next
			followed++
		}
	}
	return followed
}
