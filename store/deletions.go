package store

import (
	"encoding/json"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/paths"
)

// Past is what git knows of the files that are there, and of those that are gone. With no git it knows of none.
// It asks git only when it is asked, and once.
type Past struct {
	view

	listed  bool
	present []string
	gone    []schemas.Deletion // not yet committed
	all     []schemas.Deletion
	texts   map[schemas.Deletion]string
	moves   map[string]map[string]string
}

// PresentFiles lists the files that git tracks or would track.
func (v *Past) PresentFiles() []string {
	if v.listed || !v.p.repo.Exists() {
		return v.present
	}
	v.listed = true
	isMissing := map[string]bool{}
	for _, deletion := range v.uncommitted() {
		isMissing[deletion.Path] = true
	}
	listed, _ := v.p.repo.Fields("ls-files", "-z", "--cached", "--others", "--exclude-standard")
	v.present = slices.DeleteFunc(listed, func(file string) bool { return isMissing[file] })
	return v.present
}

// Deletions lists the files that are gone from the worktree or went in a recent commit, the latest first.
func (v *Past) Deletions() []schemas.Deletion {
	head := v.s.Git().Commit
	if v.all != nil || head == "" {
		return v.all
	}
	committed := v.p.deletions.Latest(head, func() []schemas.Deletion { return v.p.deletionsUpTo(head) })
	v.all = slices.Concat(v.uncommitted(), committed)
	return v.all
}

func (v *Past) uncommitted() []schemas.Deletion {
	if v.gone == nil {
		v.gone = []schemas.Deletion{}
		// Where git fails, as before the first commit, nothing is known to be gone.
		missing, _ := v.p.repo.Fields("diff-index", "-z", "--relative", "--no-renames", "--diff-filter=D", "--name-only", "HEAD", "--")
		for _, file := range missing {
			v.gone = append(v.gone, schemas.Deletion{Path: file})
		}
	}
	return v.gone
}

// deletionsUpTo keeps its answer in .cairn/local, since each hook is a new process and the search is slow.
func (p *Project) deletionsUpTo(head string) []schemas.Deletion {
	const maxBytes = 64 << 20
	var saved struct {
		Head      string
		Deletions []schemas.Deletion
	}
	file := filepath.Join(p.Local(), "deletions.json")
	data, err := disk.Load(file, maxBytes)
	if err == nil && json.Unmarshal(data, &saved) == nil && saved.Head == head {
		return slices.DeleteFunc(saved.Deletions, func(deletion schemas.Deletion) bool { return !git.IsCommitID(deletion.Commit) })
	}
	saved.Head = head
	saved.Deletions, err = p.repo.Deletions(head)
	if err != nil {
		return saved.Deletions // A partial clone gives what it has.
	}
	local := paths.Resolve(p.Root, schemas.Folder+"/local")
	if data, err := json.Marshal(saved); err == nil && local.Real == schemas.Folder+"/local" && p.has(localIgnoreFile) {
		_ = disk.ReplaceDerived(file, data) // Without it, the next process searches again.
	}
	return saved.Deletions
}

// TextBefore is a file's content just before a deletion, also if it was in another folder then, or "".
func (v *Past) TextBefore(deletion schemas.Deletion, file string) string {
	key := schemas.Deletion{Path: file, Commit: deletion.Commit}
	if _, known := v.texts[key]; !known {
		revision := "HEAD"
		if deletion.Commit != "" {
			revision = deletion.Commit + "^"
		}
		if v.texts == nil {
			v.texts = map[schemas.Deletion]string{}
		}
		v.texts[key] = v.textAt(revision, file)
	}
	return v.texts[key]
}

func (v *Past) textAt(revision, file string) string {
	const mostNamesakes = 10 // Each may cost a diff of its commit.
	text, err := v.p.repo.Run("cat-file", "blob", revision+":./"+file)
	tried := 0
	for _, gone := range v.Deletions() {
		if err == nil || tried == mostNamesakes {
			break
		}
		if path.Base(gone.Path) != path.Base(file) {
			continue
		}
		tried++
		if v.MovedTo(gone) == file {
			text, err = v.p.repo.Run("cat-file", "blob", revision+":./"+gone.Path)
		}
	}
	return string(text)
}

// MovedTo follows a file that is gone through its moves, and gives where it is now, or "".
func (v *Past) MovedTo(deletion schemas.Deletion) string {
	const mostMoves = 5
	if v.moves == nil {
		v.moves = map[string]map[string]string{}
	}
	for range mostMoves {
		if v.moves[deletion.Commit] == nil {
			v.moves[deletion.Commit] = v.p.repo.Moves(deletion.Commit)
		}
		next := moveOf(deletion.Path, v.moves[deletion.Commit])
		if next == "" || v.s.Files.File(next).Denied != "" {
			return ""
		}
		if v.s.Files.File(next).Exists {
			return next
		}
		at := slices.IndexFunc(v.Deletions(), func(later schemas.Deletion) bool { return later.Path == next })
		if at < 0 {
			return ""
		}
		deletion = v.Deletions()[at]
	}
	return ""
}

// moveOf prefers a file that only changed its extension. Among copies with one content, git pairs any two.
func moveOf(file string, moves map[string]string) string {
	next := moves[file]
	if next == "" || path.Ext(next) == path.Ext(file) {
		return next
	}
	renamed := strings.TrimSuffix(file, path.Ext(file)) + path.Ext(next)
	if slices.Contains(slices.Collect(maps.Values(moves)), renamed) {
		return renamed
	}
	return next
}
