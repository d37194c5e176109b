package store

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/index"
	"github.com/cairn/cairn/store/record"
)

// catalogState is the index, and which of its folders are due for a sweep. A folder is
// swept only when a call needs it, so a gate does not pay for the notes.
type catalogState struct {
	once  sync.Once
	index *index.Index
	// judge holds the set-up that the index assumes, and nothing else.
	judge atomic.Pointer[Snapshot]

	mu       sync.Mutex
	swept    []schemas.Kind
	unlisted map[schemas.Kind]error

	guests guestList
}

var noteKinds = []schemas.Kind{schemas.KindNote, schemas.KindDeadend}

func (p *Project) index() *index.Index {
	c := &p.catalog
	c.once.Do(func() {
		c.unlisted = map[schemas.Kind]error{}
		c.judge.Store(&Snapshot{setup: &schemas.Setup{}})
		c.index = p.openIndex(p.Folder())
		c.index.Prepare = p.EnsureLocal
	})
	return c.index
}

func (p *Project) openIndex(folder string) *index.Index {
	x := index.Open(folder, func(ref schemas.Ref, data []byte) index.Doc {
		doc, claimed := describe(ref, data)
		if problem := p.catalog.judge.Load().foreign(ref, claimed); problem != nil {
			return index.Doc{Problem: problem}
		}
		return doc
	})
	x.MaxFileBytes = record.MaxFileBytes
	x.Unreadable = func(ref schemas.Ref, err error) *schemas.Problem { return unreadable(ref.Kind.Path(ref.ID), err) }
	return x
}

// OnIndexing has progress told how many of the files that the index lacks were read. Call it before any read.
func (p *Project) OnIndexing(progress func(done, total int)) { p.index().Progress = progress }

func (p *Project) sweepCatalog() {
	p.catalog.mu.Lock()
	defer p.catalog.mu.Unlock()
	p.catalog.swept = nil
}

func (p *Project) touchCatalog(refs ...schemas.Ref) { p.index().Touch(refs...) }

func (p *Project) closeCatalog() { p.index().Close() }

// catalog gives the index, up to date for these kinds.
func (s *Snapshot) catalog(kinds ...schemas.Kind) *index.Index {
	s.catchUp()
	x, c, premise := s.p.index(), &s.p.catalog, s.indexPremise()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.judge.Load().indexPremise() != premise {
		c.judge.Store(&Snapshot{setup: s.setup})
		x.Assume(premise)
		c.swept = nil
	}
	var due []schemas.Kind
	for _, kind := range kinds {
		if !slices.Contains(c.swept, kind) || c.unlisted[kind] != nil {
			due = append(due, kind)
			delete(c.unlisted, kind)
		}
	}
	if len(due) == 0 {
		return x
	}
	maps.Copy(c.unlisted, x.Sweep(due...))
	c.swept = slices.Compact(slices.Sorted(slices.Values(append(c.swept, due...))))
	return x
}

// indexPremise is the project's id, which decides whether a record is foreign.
func (s *Snapshot) indexPremise() string {
	if project := s.Setup().Project; project != nil {
		return project.ProjectID
	}
	return ""
}

// RebuildIndex makes the index again from the files, and saves it.
func (p *Project) RebuildIndex() error { return p.Snapshot().catalogOf().Rebuild() }

// IndexFault says why the saved index cannot be used, if there is one. That costs time only: the next read replaces it.
func (p *Project) IndexFault() error { return p.index().Fault(p.Snapshot().indexPremise()) }

// catalogOf also sweeps what the statuses of these kinds depend on: any note can supersede any other.
func (s *Snapshot) catalogOf(kinds ...schemas.Kind) *index.Index {
	switch {
	case len(kinds) == 0:
		return s.catalog(schemas.Kinds...)
	case slices.Contains(kinds, schemas.KindNote):
		return s.catalog(slices.Compact(slices.Sorted(slices.Values(slices.Concat(kinds, noteKinds))))...)
	}
	x := s.catalog(kinds...)
	if slices.Contains(kinds, schemas.KindDeadend) && x.Any(schemas.KindDeadend) {
		return s.catalog(schemas.KindNote)
	}
	return x
}

// Listed gives the sorted ids of the usable records of a kind that have this status, or any if it is empty.
// A note that another has replaced has the status superseded.
func (s *Snapshot) Listed(kind schemas.Kind, status string) []string {
	return s.catalogOf(kind).Listed(kind, status)
}

// Problems lists every record, and every folder of records, that cannot be used.
func (s *Snapshot) Problems() []schemas.Problem {
	files := s.catalogOf().Problems()
	c := &s.p.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	var folders []schemas.Problem
	for _, kind := range schemas.Kinds {
		if err := c.unlisted[kind]; err != nil {
			folders = append(folders, *cmp.Or(s.FolderProblem(kind), unreadable(schemas.Folder+"/"+kind.Dir(), err)))
		}
	}
	return append(slices.Compact(folders), files...)
}

// Find answers a query from the index. Read each record that is shown from the disk, with NoteOf for a note.
func (s *Snapshot) Find(query schemas.Query) schemas.Found {
	kinds := query.Kinds
	if query.Text != "" && !query.Rare && !slices.Equal(kinds, noteKinds[1:]) {
		kinds = nil // A word's weight depends on all records.
	}
	x := s.catalogOf(kinds...)
	if !query.Siblings {
		return x.Find(query)
	}
	var found schemas.Found
	s.withGuests(func(guests []index.Guest) { found = x.FindAmong(query, guests) })
	return found
}

// Card gives what the catalog knows of a record, here or in a sibling worktree.
func (s *Snapshot) Card(ref schemas.Ref) (schemas.Card, bool) {
	card, known := s.catalogOf(ref.Kind).Card(ref)
	if known || !slices.Contains(noteKinds, ref.Kind) {
		return card, known
	}
	s.withGuests(func(guests []index.Guest) {
		for _, guest := range guests {
			if card, known = guest.Card(ref); known {
				card.Worktree, card.Branch = guest.Worktree, guest.Branch
				return
			}
		}
	})
	return card, known
}

// Identical gives the records of a kind that have this identity, oldest first.
func (s *Snapshot) Identical(kind schemas.Kind, identity string) []schemas.Card {
	return s.catalogOf(kind).Identical(identity)
}

// Successors gives the notes that name an id in their supersedes, oldest first.
func (s *Snapshot) Successors(id string) []schemas.Card {
	return s.catalog(noteKinds...).Successors(id)
}
