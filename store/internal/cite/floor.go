package cite

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/git"
)

const (
	// maxPinsAtOnce keeps a command line short enough for Windows.
	maxPinsAtOnce = 400
	// branchLife is more commits than a main line gains while one branch is open.
	branchLife = "1000"
)

// floor is where a walk through history may stop. Cited text can have left its file only after
// it was pinned, and in an old repository the commits since are a small part of all.
type floor struct {
	// Commit is an ancestor of each of Pins, or that pin itself. With Pins and no Commit, a walk takes all of history.
	Commit string          `json:"commit"`
	Pins   map[string]bool `json:"pins"`
}

func (f *floor) serves(pin string) bool { return f.Pins[pin] || len(f.Pins) > 0 && f.Commit == "" }

// lower makes the floor serve more pins, and reports whether it had to move for that.
func (f *floor) lower(repo git.Repo, pins []string) (moved bool) {
	pins = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(pins))), f.serves)
	was := f.Commit
	for some := range slices.Chunk(pins, maxPinsAtOnce) {
		f.Commit = below(repo, f.Commit, some)
		if f.Commit == "" {
			break
		}
	}
	for _, pin := range pins {
		f.Pins[pin] = true
	}
	return f.Commit != was
}

// below gives a commit that is no later than any of the pins, nor than floor if there is one. It gives "" if it knows none.
func below(repo git.Repo, floor string, pins []string) string {
	if slices.ContainsFunc(pins, func(pin string) bool { return !git.IsCommitID(pin) }) {
		return ""
	}
	ask := func(args ...string) string {
		out, _ := repo.Run(slices.DeleteFunc(args, func(arg string) bool { return arg == "" })...) // It fails if there is no such commit.
		return strings.TrimSpace(string(out))
	}
	if base := ask(append([]string{"merge-base", "--octopus", floor}, pins...)...); base != "" {
		return base
	}
	// This clone lacks a pin, as after a squashed merge. Its note is no older than the branch that set the project up.
	setUp := ask("log", "--max-count=1", "--diff-filter=A", "--no-renames", "--format=%H", "HEAD", "--", schemas.Folder+"/project.json")
	if setUp == "" {
		return ""
	}
	beforeSetUp := ask("rev-list", "--first-parent", "--skip="+branchLife, "--max-count=1", setUp, "--")
	if beforeSetUp == "" {
		return ""
	}
	present, _ := repo.Run(slices.Concat([]string{"rev-list", "--no-walk", "--ignore-missing"}, pins, []string{"--"})...)
	return ask(append([]string{"merge-base", "--octopus", floor, beforeSetUp}, strings.Fields(string(present))...)...)
}

// since is the range from the floor to a commit.
func (f *floor) since(head string) string {
	if f.Commit == "" {
		return head
	}
	return f.Commit + ".." + head
}

// sound reports whether a floor that was read from a file may be given to git.
func (f *floor) sound() bool { return f.Pins != nil && (f.Commit == "" || git.IsCommitID(f.Commit)) }
