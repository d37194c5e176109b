package store

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/secrets"
)

// Repo is what git says of the project. Nothing outside the store runs git.
type Repo struct {
	view
	changed  map[string][]string // by the commit that they differ from
	undiffed func() ([]string, error)
}

// commitsListed is enough to see what happened, and `git log` has the rest.
const commitsListed = 10

type commitRange struct{ from, to string }

// lineOfWork is the way from a task's base to HEAD.
type lineOfWork struct {
	base string
	head schemas.GitState
}

// commitsKept bounds what a server remembers of lines of work.
const commitsKept = 20_000

// Exists reports whether the project is in a repository.
func (v *Repo) Exists() bool { return v.p.repo.Exists() }

// CommitsSince lists the newest commits that HEAD has and from has not.
func (v *Repo) CommitsSince(from string) []string {
	to := v.s.Git().Commit
	return v.p.commits.Latest(commitRange{from, to}, func() []string {
		// A commit that this clone lacks gives no list; the caller still reports that HEAD moved.
		subjects, _ := v.p.repo.Subjects(from, to, commitsListed)
		secrets.RedactFields(&subjects)
		return subjects
	})
}

// ChangedSince lists the files that differ from a commit, committed or not, .cairn aside. With no git it lists none.
func (v *Repo) ChangedSince(base string) ([]string, error) {
	changed, err := v.changedSince(base)
	return slices.Clone(changed), err
}

// changedSince gives the snapshot's own list.
func (v *Repo) changedSince(base string) ([]string, error) {
	if !v.Exists() {
		return nil, nil
	}
	changed, known := v.changed[base]
	if !known {
		var err error
		if changed, err = v.p.repo.Changed(base, v.undiffed); err != nil {
			return nil, err
		}
		v.changed[base] = changed
		v.s.Files.peeked.expected = slices.Clip(changed)
	}
	return changed, nil
}

// CommitsFrom says how HEAD came from a commit. It is empty if git cannot tell.
func (v *Repo) CommitsFrom(base string) schemas.Commits {
	head := v.s.Git()
	if base == "" || base == head.Commit {
		return schemas.Commits{}
	}
	key := lineOfWork{base, head}
	commits, known := v.p.lines.Get(key)
	if known {
		return commits
	}
	commits, err := v.p.repo.Commits(base, head)
	if err != nil {
		return schemas.Commits{}
	}
	v.p.lines.Put(key, commits, len(commits.List)+1, commitsKept)
	return commits
}

// UserName is the name that git commits under, or "".
func (v *Repo) UserName() string {
	name, _ := v.p.repo.Run("config", "user.name") // It fails when no name is set.
	return strings.TrimSpace(string(name))
}

// Ignored gives those of the paths that git ignores.
func (v *Repo) Ignored(paths []string) []string {
	if !v.Exists() || len(paths) == 0 {
		return nil
	}
	out, _ := v.p.repo.Run(append([]string{"check-ignore", "--"}, paths...)...) // It fails when none is ignored.
	return strings.FieldsFunc(string(out), func(c rune) bool { return c == '\n' })
}

// AllIgnored lists what git ignores. A folder that is ignored whole is one entry, which ends with a slash.
func (v *Repo) AllIgnored() []string {
	if !v.Exists() {
		return nil
	}
	ignored, _ := v.p.repo.Fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
	return ignored
}

// Tracks reports whether git tracks a file, or any under a folder.
func (v *Repo) Tracks(path string) bool {
	tracked, _ := v.p.repo.Fields("ls-files", "-z", "--", path)
	return len(tracked) > 0
}

// Untracked lists the files that git neither tracks nor ignores.
func (v *Repo) Untracked() ([]string, error) {
	if !v.Exists() {
		return nil, nil
	}
	return v.p.repo.Fields("ls-files", "-z", "--others", "--exclude-standard")
}

// NewlyIgnored lists the files and folders that git ignores because of what a changed .gitignore has gained since a commit.
func (v *Repo) NewlyIgnored(base string, changed []string) []string {
	return v.p.repo.NewlyIgnored(base, changed)
}

// Uncommitted gives those of the files that differ from HEAD, or that git neither tracks nor ignores.
func (v *Repo) Uncommitted(files []string) ([]string, error) { return v.p.repo.Uncommitted(files) }

// HeadFolders are the folders whose files say where HEAD points.
func (p *Project) HeadFolders() []string { return p.repo.HeadFolders() }

// SharesRepositoryWith reports whether a folder lies in this worktree or another of the same repository.
func (p *Project) SharesRepositoryWith(folder string) bool {
	top := git.Discover(folder).Top
	holdsFolder := func(repo git.Repo) bool { return top != "" && repo.Top == top }
	return holdsFolder(p.repo) || slices.ContainsFunc(p.repo.Siblings(), holdsFolder)
}
