package index

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// Guest is the index of another worktree, with the labels that its cards get.
type Guest struct {
	*Index
	Worktree, Branch string
}

// FindAmong answers a query as if the guests' records were this index's own.
// No guest may be swept meanwhile.
func (x *Index) FindAmong(query schemas.Query, guests []Guest) (found schemas.Found) {
	label := func(card *schemas.Card, from *segment) {
		for _, guest := range guests {
			if slices.Contains(guest.segments, from) {
				card.Worktree, card.Branch = guest.Worktree, guest.Branch
			}
		}
	}
	read := func() {
		x.read(func() {
			all := &Index{segments: slices.Clip(x.segments), scorer: x.scorer}
			for _, guest := range guests {
				all.segments = append(all.segments, guest.segments...)
			}
			all.rescale()
			found = all.answer(&query, label)
		})
	}
	for _, guest := range guests {
		inner := read
		read = func() { guest.read(inner) }
	}
	read()
	return found
}

// Has reports whether there is such a record.
func (x *Index) Has(ref schemas.Ref) (known bool) {
	x.read(func() { _, known = x.find(ref) })
	return known
}

// IDs gives the id of every record of a kind, broken or not. It is quicker than Has for a whole folder.
func (x *Index) IDs(kind schemas.Kind) (ids map[string]bool) {
	x.read(func() {
		ids = make(map[string]bool, x.count())
		for r := range x.under(byKind.key(string(kind))) {
			ids[string(r.field(fieldID))] = true
		}
	})
	return ids
}

// Release gives up the index's memory.
func (x *Index) Release() {
	x.updating.Lock()
	defer x.updating.Unlock()
	x.forget()
}

// recentChanges is how many changes are remembered one by one.
const recentChanges = 256

// logChange counts each note that came or went. The caller holds mu.
func (x *Index) logChange(c change) {
	log := func(ref schemas.Ref) {
		if !slices.Contains(noteKinds, ref.Kind) {
			return
		}
		if len(x.recent) == 2*recentChanges {
			x.recent = slices.Delete(x.recent, 0, recentChanges)
		}
		x.generation++
		x.recent = append(x.recent, ref)
	}
	for _, r := range c.removed {
		log(r.ref())
	}
	for _, f := range c.added {
		log(f.ref)
	}
}

// Generation changes whenever a note comes, changes or goes.
func (x *Index) Generation() int {
	x.mu.RLock()
	defer x.mu.RUnlock()
	return x.generation
}

// ChangedSince gives the notes that came or went after a generation, unless they were too many to remember.
func (x *Index) ChangedSince(generation int) (refs []schemas.Ref, complete bool, now int) {
	x.mu.RLock()
	defer x.mu.RUnlock()
	first := len(x.recent) - (x.generation - generation)
	if first < 0 {
		return nil, false, x.generation
	}
	return slices.Clone(x.recent[first:]), true, x.generation
}

// listUnskipped stamps only the files that a guest takes: most are also in the host's worktree.
func (x *Index) listUnskipped(kind schemas.Kind) ([]disk.Entry, error) {
	folder := filepath.Join(x.dir, kind.Dir())
	_, names := x.savedNames(kind)
	if names == nil {
		dir, err := os.Open(folder)
		if err != nil {
			return nil, err
		}
		defer dir.Close()
		if names, err = dir.Readdirnames(0); err != nil {
			return nil, err
		}
	}
	return disk.ListNamed(folder, slices.DeleteFunc(names, func(name string) bool {
		id, isRecord := kind.ID(name)
		return !isRecord || x.Skip(schemas.Ref{Kind: kind, ID: id})
	}))
}
