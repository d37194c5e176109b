package store

import (
	"slices"
	"sync"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/internal/index"
)

// siblingSet is the other worktrees of the repository, with what is known of each.
type siblingSet struct {
	mu        sync.Mutex // held for as long as a call uses the worktrees' indexes
	worktrees []*sibling
	// checkedBy is the snapshot for which worktrees was last brought up to date, and notesCheckedBy the same for their notes.
	checkedBy, notesCheckedBy *Snapshot
	// generation is that of this worktree's index when the siblings' notes were last compared with it.
	generation int
	// isOwn reports whether this worktree has a note. refreshSiblingNotes sets it.
	isOwn func(schemas.Ref) bool
}

// sibling is another worktree, which is only ever read.
type sibling struct {
	project *Project
	branch  string // or the folder's name, if it is on none

	// notes indexes those that neither this worktree nor an earlier sibling has.
	notes *index.Index
	// noteFolders are the folders' stamps at the last sweep, if they could be trusted.
	// Cairn and git replace files, which alters them; a note that is shown is read afresh anyway.
	noteFolders []disk.Stamp

	// newestTasks and activeTasks are by the stamp of the task folder.
	newestTasks, activeTasks disk.Cache[disk.Stamp, []string]
}

// siblings gives the other worktrees as they are in this call.
func (v view) siblings() []*sibling {
	set := &v.p.siblings
	set.mu.Lock()
	defer set.mu.Unlock()
	v.refreshSiblings()
	return set.worktrees
}

// refreshSiblings needs the set's lock.
func (v view) refreshSiblings() {
	set := &v.p.siblings
	if set.checkedBy == v.s {
		return
	}
	set.checkedBy = v.s
	var present []*sibling
	for _, repo := range v.p.repo.Siblings() {
		if at := slices.IndexFunc(set.worktrees, func(w *sibling) bool { return w.project.repo == repo }); at >= 0 {
			present = append(present, set.worktrees[at])
		} else {
			present = append(present, v.p.newSibling(repo))
		}
	}
	if slices.Equal(present, set.worktrees) {
		return
	}
	for _, w := range set.worktrees {
		w.noteFolders = nil // What it contributes depends on the worktrees before it.
		if !slices.Contains(present, w) {
			w.notes.Release()
		}
	}
	set.worktrees = present
	set.notesCheckedBy = nil
}

func (p *Project) newSibling(repo git.Repo) *sibling {
	w := &sibling{project: &Project{Root: repo.Work, repo: repo, policy: p.policy}}
	w.notes = p.openIndex(w.project.Folder())
	w.notes.Skip = func(ref schemas.Ref) bool {
		all := p.siblings.worktrees
		earlier := all[:slices.Index(all, w)]
		return p.siblings.isOwn(ref) || slices.ContainsFunc(earlier, func(other *sibling) bool { return other.notes.Has(ref) })
	}
	return w
}

// viewOf reads another worktree. Whether a record there is foreign goes by this worktree's project id.
func (v view) viewOf(w *sibling) *Snapshot {
	there := w.project.Snapshot()
	there.setup = new(v.s.Setup())
	return there
}
