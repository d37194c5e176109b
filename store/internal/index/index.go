// Package index is the catalog and the search index of all records. It is derived
// from the files: one mapped segment in local/, and a few small ones in memory for
// what changed since that was saved. Every process keeps its own view, and checks
// the saved segment against the files' stamps before it uses it.
package index

import (
	"runtime/debug"
	"sync"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// Index answers for the records as the last Sweep or Touch found them. It is safe for
// concurrent use. Set its exported fields before the first call.
type Index struct {
	// Progress is told how many of the changed files have been read.
	Progress func(done, total int)
	// Prepare makes the folder local/ before a save. With none, the index is saved only if the folder is there.
	Prepare func() error
	// MaxFileBytes is the size of the largest file that is read.
	MaxFileBytes int64
	// Skip makes this the guest index of another worktree. It holds only the records
	// that Skip lets in at a sweep, and is never saved.
	Skip func(schemas.Ref) bool
	// Unreadable words the Problem of a file that could not be read.
	Unreadable func(schemas.Ref, error) *schemas.Problem

	dir      string
	describe func(schemas.Ref, []byte) Doc
	replaces func(newer, older schemas.Card) bool

	// updating is held for the whole of an update, and mu only while its result is put in place.
	updating sync.Mutex
	opened   bool
	closed   bool
	premise  string
	swept    []schemas.Kind
	unsaved  int           // the files that the next process would have to read
	saving   chan struct{} // closed when the save in the background has ended
	frozen   int           // the leading segments that it is merging

	mu         sync.RWMutex
	segments   []*segment
	mapped     *mapping
	scorer     *scorer
	generation int
	recent     []schemas.Ref // what the last generations changed
}

// Open does no I/O. replaces says whether a note takes one that it supersedes out of the results.
// describe is called from many goroutines.
func Open(cairnDir string, replaces func(newer, older schemas.Card) bool, describe func(schemas.Ref, []byte) Doc) *Index {
	return &Index{
		dir:          cairnDir,
		describe:     describe,
		replaces:     replaces,
		MaxFileBytes: schemas.MaxTaskBytes,
		Unreadable: func(_ schemas.Ref, err error) *schemas.Problem {
			return &schemas.Problem{Code: schemas.ProblemUnreadable, Cause: disk.Cause(err)}
		},
	}
}

// Assume names all that describe depends on besides a file's content. When that
// changes, the index forgets what it knew and reports true: sweep it again.
func (x *Index) Assume(premise string) bool {
	x.updating.Lock()
	defer x.updating.Unlock()
	if premise == x.premise {
		return false
	}
	x.forget()
	x.premise = premise
	x.opened = false
	x.swept = nil
	return true
}

// Close waits for a save under way, and saves what would cost the next process too much
// to read again. The index still answers calls that were in flight, but saves no more.
func (x *Index) Close() {
	x.updating.Lock()
	defer x.updating.Unlock()
	x.awaitSave()
	if x.saves() && x.unsaved >= unsavedAtClose(x.count()) {
		x.survives(func() { _, _ = x.write(fold(x.copies()), x.premise) })
	}
	x.closed = true
}

func (x *Index) saves() bool { return !x.closed && x.Skip == nil }

// forget drops every segment. The caller holds updating.
func (x *Index) forget() {
	x.awaitSave()
	x.mu.Lock()
	defer x.mu.Unlock()
	x.mapped.close()
	x.segments = nil
	x.mapped = nil
	x.unsaved = 0
	x.generation, x.recent = x.generation+1, nil
}

func (x *Index) count() int {
	count := 0
	for _, s := range x.segments {
		count += len(s.rows) - len(s.dead)
	}
	return count
}

// survives runs work that reads the mapped file, and reports false if that file
// turned out to be damaged. Another program can cut or overwrite it at any time.
func (x *Index) survives(work func()) bool {
	return x.mapped.survives(work)
}

func (m *mapping) survives(work func()) (ok bool) {
	if m == nil {
		work()
		return true
	}
	if !m.intact() {
		return false
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() { ok = recover() == nil }()
	work()
	return true
}

// read runs a query, which must start afresh if it is run again.
func (x *Index) read(query func()) {
	attempt := func() bool {
		x.mu.RLock()
		defer x.mu.RUnlock()
		return x.survives(query)
	}
	for !attempt() {
		x.updating.Lock()
		x.rebuild()
		x.updating.Unlock()
	}
}
