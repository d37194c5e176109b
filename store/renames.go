package store

import (
	"iter"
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
	shallow, _ := disk.Lstat(filepath.Join(v.p.repo.CommonDir, "shallow"))
	fetched, _ := disk.Lstat(filepath.Join(v.p.repo.Dir, "FETCH_HEAD"))
	packs, _ := disk.Lstat(filepath.Join(v.p.repo.CommonDir, "objects", "pack"))
	return cite.GitPosition{Head: v.s.Git().Commit, Index: index, Shallow: shallow, Fetched: fetched, Packs: packs}
}

// renames is nil before the first commit.
func (v view) renames() *cite.Renames {
	if v.s.Git().Commit == "" {
		return nil
	}
	at := v.gitPosition()
	state := &v.p.cites
	state.mu.Lock()
	defer state.mu.Unlock()
	if state.renames == nil || state.renamesAt != at {
		state.renames.Close()
		state.renames = cite.LoadRenames(v.p.repo, at, v.p.derivedFile("renames.json"))
		state.renamesAt = at
	}
	return state.renames
}

func (c *citeState) close() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.renames.Close()
}

func (f citedFiles) Renamed(path string, cited cite.Pinned) string {
	renames := f.renames()
	if renames == nil {
		return ""
	}
	return renames.Find(path, cited, f.s.Cites.missingFiles)
}

func (f citedFiles) ChangedWith(file cite.Pinned) iter.Seq[string] {
	return func(yield func(string) bool) {
		renames := f.renames()
		if renames == nil {
			return
		}
		fate := renames.Fate(file, nil)
		var lists [][]string
		if f.uncommitted(renames, file.Path, fate) {
			lists = append(lists, f.s.Cites.changedSinceHead())
		}
		for _, commit := range fate.Commits {
			lists = append(lists, renames.Written(commit))
		}
		for _, list := range append(lists, f.Arrivals(file)) {
			for _, other := range list {
				if !yield(other) {
					return
				}
			}
		}
	}
}

var _ cite.Past = citedFiles{}

func (f citedFiles) Arrivals(file cite.Pinned) []string {
	renames := f.renames()
	if f.File(file.Path).Exists || renames.Fate(file, nil).Removed {
		return nil
	}
	return renames.AddedSince(file.Commit)
}

func (f citedFiles) CommitsChanging(file cite.Pinned, other string) []string {
	renames := f.renames()
	fate := renames.Fate(file, nil)
	commits := renames.Writing(fate, other)
	if f.uncommitted(renames, file.Path, fate) && slices.Contains(f.s.Cites.changedSinceHead(), other) {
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
	changed, _ := v.s.Repo.changedSince(v.s.Git().Commit) // Without git, text is found only in its own file.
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
