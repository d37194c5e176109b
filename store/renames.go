package store

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/cite"
	"github.com/cairn/cairn/store/internal/git"
)

func (v view) gitPosition() cite.GitPosition {
	index, _ := disk.Lstat(filepath.Join(v.p.repo.Dir, "index"))
	return cite.GitPosition{Head: v.s.Git().Commit, Index: index}
}

// renames is nil before the first commit.
func (v view) renames() *cite.Renames {
	if v.s.Git().Commit == "" {
		return nil
	}
	at := v.gitPosition()
	return v.p.cites.renames.Latest(at, func() *cite.Renames {
		return cite.LoadRenames(v.p.repo, at, v.p.derivedFile("renames.json"))
	})
}

func (f citedFiles) Renamed(path, commit string) string {
	renames := f.renames()
	if renames == nil {
		return ""
	}
	renames.Fate(path, f.s.Cites.missingFiles)
	return renames.Find(path, commit)
}

func (f citedFiles) ChangedWith(path string) []string {
	renames := f.renames()
	if renames == nil {
		return nil
	}
	fate := renames.Fate(path, nil)
	files := renames.WrittenWith(fate)
	if f.uncommitted(renames, path, fate) {
		files = slices.Concat(f.s.Cites.changedSinceHead(), files)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file string) bool {
		repeated := seen[file]
		seen[file] = true
		return repeated
	})
}

var _ cite.Past = citedFiles{}

func (f citedFiles) CommitsChanging(path, other string) []string {
	renames := f.renames()
	fate := renames.Fate(path, nil)
	commits := renames.Writing(fate, other)
	if f.uncommitted(renames, path, fate) && slices.Contains(f.s.Cites.changedSinceHead(), other) {
		commits = append(commits, "")
	}
	return commits
}

func (f citedFiles) Parent(commit string) string {
	if !git.IsCommitID(commit) {
		return f.s.Git().Commit
	}
	parent, _ := f.p.repo.Run("rev-parse", "--quiet", "--verify", commit+"^") // The first commit has none.
	return strings.TrimSpace(string(parent))
}

// uncommitted reports whether a file differs from HEAD. Git is asked once for each version of the file.
func (f citedFiles) uncommitted(renames *cite.Renames, path string, fate cite.Fate) bool {
	state := f.File(path)
	if !state.Exists {
		return !fate.Removed
	}
	return renames.Remember(schemas.ShortDigest(16, "changed", path, state.Digest, f.s.Git().Commit), func() bool { return slices.Contains(f.s.Cites.changedSinceHead(), path) })
}

func (v *Cites) changedSinceHead() []string {
	changed, _ := v.s.Repo.ChangedSince(v.s.Git().Commit) // Without git, text is found only in its own file.
	return changed
}

func (f citedFiles) At(commit, path string) []byte {
	if !git.IsCommitID(commit) {
		return nil
	}
	name := commit + ":./" + path
	text, known := f.p.cites.blobs.Get(name)
	if known {
		return text
	}
	data, err := f.p.repo.Run("cat-file", "blob", name)
	if err == nil {
		text = append([]byte{}, disk.Text(data)...) // An empty file is not a missing one.
	}
	f.p.cites.blobs.Put(name, text, len(text)+len(name), earlierBudget)
	return text
}

func (f citedFiles) Remember(question string, answer func() bool) bool {
	return f.renames().Remember(question, answer)
}

// Before pins what stood in the place of a dead end's cite before the attempt: the text
// at HEAD or, if the attempt is committed, the text before the file's last commit.
func (v *Cites) Before(c schemas.Cite) string {
	files := citedFiles{v.s.Files}
	head := v.s.Git().Commit
	path := citeref.Path(c.Ref)
	if head == "" || len(v.s.Repo.Ignored([]string{path})) > 0 {
		return ""
	}
	before := cite.Before(c, files.At(head, path))
	if before != "" {
		return before
	}
	commits, _ := v.p.repo.Run("--literal-pathspecs", "rev-list", "--max-count=1", "--parents", head, "--", path)
	lastAndParents := strings.Fields(string(commits))
	if len(lastAndParents) < 2 {
		return ""
	}
	before = cite.Before(c, files.At(lastAndParents[1], path))
	if before == cite.Absent && lastAndParents[0] != head {
		return "" // Code that was added a while ago is no attempt, and to delete it is no revert.
	}
	return before
}
