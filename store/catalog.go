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

// Catalog lists and searches records through the index.
type Catalog struct{ view }

// catalogState is the index, and which of its folders are due for a sweep. A folder is
// swept only when a call needs it, so a gate does not pay for the notes.
type catalogState struct {
	once  sync.Once
	index *index.Index
	// projectID is the id by which the index tells that a record is another project's.
	projectID atomic.Pointer[string]

	mu       sync.Mutex
	swept    []schemas.Kind
	unlisted map[schemas.Kind]error
	// glancing is set, before any query, in a process that has no time for other worktrees.
	glancing bool
}

var noteKinds = []schemas.Kind{schemas.KindNote, schemas.KindDeadend}

func (p *Project) index() *index.Index {
	c := &p.catalog
	c.once.Do(func() {
		c.unlisted = map[schemas.Kind]error{}
		c.projectID.Store(new(""))
		c.index = p.openIndex(p.Folder())
		c.index.Prepare = p.EnsureLocal
	})
	return c.index
}

func (p *Project) openIndex(folder string) *index.Index {
	x := index.Open(folder, p.policy.Replaces, func(ref schemas.Ref, data []byte) index.Doc {
		doc, claimed := describe(ref, data)
		if problem := foreign(ref, claimed, *p.catalog.projectID.Load()); problem != nil {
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

// assumingIndex gives the index for the project's present id, however old its records are.
func (v *Catalog) assumingIndex() *index.Index {
	x := v.p.index()
	c := &v.p.catalog
	premise := v.s.projectID()
	c.mu.Lock()
	defer c.mu.Unlock()
	if *c.projectID.Load() != premise {
		c.projectID.Store(&premise)
		x.Assume(premise)
		c.swept = nil
	}
	return x
}

// sweptIndex gives the index, up to date for these kinds.
func (v *Catalog) sweptIndex(kinds ...schemas.Kind) *index.Index {
	v.s.catchUp()
	x := v.assumingIndex()
	c := &v.p.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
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

// RebuildIndex makes the index again from the files, and saves it.
func (p *Project) RebuildIndex() error { return p.Snapshot().Catalog.indexFor().Rebuild() }

// IndexFault says why the saved index cannot be used, if there is one. That costs time only: the next read replaces it.
func (p *Project) IndexFault() error { return p.index().Fault() }

// indexFor also sweeps what the statuses of these kinds depend on: any note can supersede any other.
func (v *Catalog) indexFor(kinds ...schemas.Kind) *index.Index {
	switch {
	case len(kinds) == 0:
		return v.sweptIndex(schemas.Kinds...)
	case slices.Contains(kinds, schemas.KindNote):
		return v.sweptIndex(slices.Compact(slices.Sorted(slices.Values(slices.Concat(kinds, noteKinds))))...)
	}
	x := v.sweptIndex(kinds...)
	if slices.Contains(kinds, schemas.KindDeadend) && x.Any(schemas.KindDeadend) {
		return v.sweptIndex(schemas.KindNote)
	}
	return x
}

// Listed gives the sorted ids of the usable records of a kind that have this status, or any if it is empty.
// A note that another has replaced has the status superseded.
func (v *Catalog) Listed(kind schemas.Kind, status string) []string {
	return v.indexFor(kind).Listed(kind, status)
}

// Problems lists every record, and every folder of records, that cannot be used.
func (v *Catalog) Problems() []schemas.Problem {
	files := v.indexFor().Problems()
	c := &v.p.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	var folders []schemas.Problem
	for _, kind := range schemas.Kinds {
		if err := c.unlisted[kind]; err != nil {
			folders = append(folders, *cmp.Or(v.s.FolderProblem(kind), unreadable(schemas.Folder+"/"+kind.Dir(), err)))
		}
	}
	return append(slices.Compact(folders), files...)
}

// Find answers a query from the index. Read each record that is shown from the disk, with NoteOf for a note.
func (v *Catalog) Find(query schemas.Query) schemas.Found {
	kinds := query.Kinds
	if query.Text != "" && !query.Rare && !slices.Equal(kinds, noteKinds[1:]) {
		kinds = nil // A word's weight depends on all records.
	}
	x := v.indexFor(kinds...)
	if !query.Siblings || v.p.catalog.glancing {
		return x.Find(query)
	}
	var found schemas.Found
	v.withSiblingNotes(func(guests []index.Guest) { found = x.FindAmong(query, guests) })
	return found
}

// Card gives what the catalog knows of a record, here or in a sibling worktree.
func (v *Catalog) Card(ref schemas.Ref) (schemas.Card, bool) {
	card, known := v.indexFor(ref.Kind).Card(ref)
	if known || v.p.catalog.glancing || !slices.Contains(noteKinds, ref.Kind) {
		return card, known
	}
	v.withSiblingNotes(func(guests []index.Guest) {
		for _, guest := range guests {
			card, known = guest.Card(ref)
			if known {
				card.Worktree, card.Branch = guest.Worktree, guest.Branch
				return
			}
		}
	})
	return card, known
}

// Identical gives the records of a kind that have this identity, oldest first.
func (v *Catalog) Identical(kind schemas.Kind, identity string) []schemas.Card {
	return v.indexFor(kind).Identical(identity)
}

// Successors gives the notes that name an id in their supersedes, oldest first.
func (v *Catalog) Successors(id string) []schemas.Card {
	return v.sweptIndex(noteKinds...).Successors(id)
}

// ActiveTaskIDs lists the tasks that are being worked on, sorted, without reading them.
func (v *Catalog) ActiveTaskIDs() []string {
	return v.Listed(schemas.KindTask, string(schemas.Active))
}

// ActiveTasks reads every task that is being worked on, sorted by id.
func (v *Catalog) ActiveTasks() []*schemas.Task { return v.TasksThatAre(schemas.Active) }

// TasksThatAre reads every task with this lifecycle, sorted by id.
func (v *Catalog) TasksThatAre(lifecycle schemas.Lifecycle) []*schemas.Task {
	var tasks []*schemas.Task
	for _, id := range v.Listed(schemas.KindTask, string(lifecycle)) {
		if task, _ := v.s.Task(id); task != nil && task.LifecycleOrActive() == lifecycle {
			tasks = append(tasks, task)
		}
	}
	return tasks
}
