package store

import (
	"cmp"
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/index"
)

// withSiblingNotes runs use on the indexes of the notes that only other worktrees have, while no other call changes them.
func (v *Catalog) withSiblingNotes(use func([]index.Guest)) {
	if len(v.siblings()) == 0 {
		use(nil)
		return
	}
	set := &v.p.siblings
	set.mu.Lock()
	defer set.mu.Unlock()
	if set.notesCheckedBy != v.s {
		set.notesCheckedBy = v.s
		v.refreshSiblingNotes(set)
	}
	guests := make([]index.Guest, len(set.worktrees))
	for i, w := range set.worktrees {
		guests[i] = index.Guest{Index: w.notes, Worktree: w.project.Root, Branch: w.branch}
	}
	use(guests)
}

func (v *Catalog) refreshSiblingNotes(set *siblingSet) {
	own := v.sweptIndex(noteKinds...)
	changed, complete, generation := own.ChangedSince(set.generation)
	set.isOwn = own.Has
	defer func() { set.isOwn = own.Has }()
	amongAll := allOf(own)
	set.generation = generation
	// Once one worktree is swept, so are those after it, which leave out what it has.
	sweep := !complete
	for _, w := range set.worktrees {
		w.branch = cmp.Or(w.project.repo.Head().Branch, w.project.repo.Name())
		folders, settled := w.project.noteFolderStamps(v.s.now)
		forgot := w.notes.Assume(v.s.projectID())
		sweep = sweep || forgot || !slices.Equal(folders, w.noteFolders)
		if sweep {
			set.isOwn = amongAll
			w.notes.Sweep(noteKinds...) // That worktree reports its own problems.
		} else {
			w.notes.Touch(changed...)
		}
		w.noteFolders = nil
		if settled {
			w.noteFolders = folders
		}
	}
}

// allOf is Has for a caller that asks for nearly every record.
func allOf(x *index.Index) func(schemas.Ref) bool {
	ids := map[schemas.Kind]map[string]bool{}
	return func(ref schemas.Ref) bool {
		if ids[ref.Kind] == nil {
			ids[ref.Kind] = x.IDs(ref.Kind)
		}
		return ids[ref.Kind][ref.ID]
	}
}

func (p *Project) noteFolderStamps(now time.Time) (stamps []disk.Stamp, settled bool) {
	settled = true
	for _, kind := range noteKinds {
		stamp, _ := disk.Lstat(p.Path(schemas.Folder + "/" + kind.Dir()))
		stamps = append(stamps, stamp)
		settled = settled && stamp.SettledAt(now)
	}
	return stamps, settled
}

// NoteOf reads the note of a card from the disk, in whichever worktree it is. It gives nil for one that cannot be used.
func (v *Catalog) NoteOf(card schemas.Card) *schemas.Note {
	from := v.s
	if card.Worktree != "" {
		worktrees := v.siblings()
		at := slices.IndexFunc(worktrees, func(w *sibling) bool { return w.project.Root == card.Worktree })
		if at < 0 {
			return nil
		}
		from = v.viewOf(worktrees[at])
	}
	note, _ := from.Note(card.Kind, card.ID)
	return note
}
