package store

import (
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/paths"
	"github.com/cairn/cairn/store/record"
)

// Worktrees is a project as each worktree of its repository has it. The first is the one that was asked.
type Worktrees []git.Repo

// Worktrees lists this worktree and the others. It starts no process.
func (p *Project) Worktrees() Worktrees { return append(Worktrees{p.repo}, p.repo.Siblings()...) }

// IsLinked reports whether this worktree was added to a repository's main checkout.
func (p *Project) IsLinked() bool { return p.repo.Dir != p.repo.CommonDir }

// Holding gives the project's root in the worktree that holds an absolute path, or "".
// Where one worktree lies inside another, the path belongs to the inner one.
func (all Worktrees) Holding(absolute string) string {
	var inner git.Repo
	for _, repo := range all {
		if len(repo.Top) <= len(inner.Top) {
			continue
		}
		if _, inside := paths.Relative(repo.Top, absolute); inside && filepath.IsAbs(absolute) {
			inner = repo
		}
	}
	return inner.Work
}

// Nested reads a relative path that leads from one worktree into another inside it, such as
// .claude/worktrees/x/a.go. It gives the absolute path, or "" for any other path.
func (all Worktrees) Nested(given string) string {
	for _, outer := range all {
		rel, inside := paths.Relative(outer.Work, given)
		if !inside {
			return ""
		}
		absolute := filepath.Join(outer.Work, rel)
		if all.Holding(absolute) != outer.Work {
			return absolute
		}
	}
	return ""
}

// Has reports whether anything stands at a path, which is absolute or starts at the project's root.
func (p *Project) Has(given string) bool {
	if !filepath.IsAbs(given) {
		given = p.Path(given)
	}
	_, err := disk.Lstat(given)
	return err == nil
}

// SplitPaths reads "a.py, b.py" as a list, unless a file or a folder has the comma in its name.
func SplitPaths(given string, exists func(path string) bool) []string {
	comma := strings.IndexAny(given, ",\n")
	if comma < 0 {
		return []string{given}
	}
	named := given
	if slash := strings.IndexAny(given[comma:], `/\`); slash >= 0 {
		named = given[:comma+slash]
	}
	if exists(named) {
		return []string{given}
	}
	return record.SplitList(given)
}

// FindAbove gives the project that holds an absolute path, which need not exist.
func FindAbove(absolute string) (string, error) {
	for !disk.IsDir(absolute) && absolute != filepath.Dir(absolute) {
		absolute = filepath.Dir(absolute)
	}
	return Find(absolute)
}
