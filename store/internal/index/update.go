package index

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// A change is what an update found.
type change struct {
	removed []record
	settled []record
	added   []file
}

// Sweep brings the records of these kinds, or of all, up to date with their folders.
// A folder that cannot be listed counts as empty, and is given with the cause.
func (x *Index) Sweep(kinds ...schemas.Kind) (unlisted map[schemas.Kind]error) {
	if len(kinds) == 0 {
		kinds = schemas.Kinds
	}
	x.updating.Lock()
	defer x.updating.Unlock()
	for _, kind := range kinds {
		if !slices.Contains(x.swept, kind) {
			x.swept = append(x.swept, kind)
		}
	}
	unlisted = map[schemas.Kind]error{}
	if !x.sweep(kinds, unlisted) {
		x.rebuild()
	}
	return unlisted
}

// Touch brings single records up to date. It leaves a kind that was never swept to its first sweep.
func (x *Index) Touch(refs ...schemas.Ref) {
	x.updating.Lock()
	defer x.updating.Unlock()
	now := time.Now()
	intact := x.survives(func() {
		var c change
		seen := make(map[schemas.Ref]bool, len(refs))
		for _, ref := range refs {
			if seen[ref] || !slices.Contains(x.swept, ref.Kind) {
				continue
			}
			seen[ref] = true
			old, known := x.find(ref)
			if stamp, err := disk.Lstat(x.path(ref)); err == nil && !stamp.Mode.IsDir() && x.checkFolder(ref.Kind) == nil && (x.Skip == nil || !x.Skip(ref)) {
				x.compare(&c, file{ref, stamp, stamp.SettledAt(now)}, old, known)
			} else if known {
				c.removed = append(c.removed, old)
			}
		}
		x.apply(c)
	})
	if !intact {
		x.rebuild()
	}
}

// rebuild replaces a damaged index. Readers wait, so that none sees it half made.
func (x *Index) rebuild() {
	x.awaitSave()
	x.mu.Lock()
	defer x.mu.Unlock()
	fresh := Open(x.dir, x.replaces, x.describe)
	fresh.Progress = x.Progress
	fresh.MaxFileBytes = x.MaxFileBytes
	fresh.Unreadable = x.Unreadable
	fresh.Skip = x.Skip
	fresh.opened, fresh.closed = true, true
	fresh.sweep(x.swept, map[schemas.Kind]error{})
	x.mapped.close()
	x.segments = fresh.segments
	x.scorer = fresh.scorer
	x.mapped = nil
	x.unsaved = maxRecords
	x.generation, x.recent = x.generation+1, nil
}

func (x *Index) sweep(kinds []schemas.Kind, unlisted map[schemas.Kind]error) (intact bool) {
	var opening sync.WaitGroup
	if x.Skip == nil && !x.opened {
		opening.Go(x.open)
	}
	now := time.Now()
	files := 0
	listings := make([][]disk.Entry, len(kinds))
	for i, kind := range kinds {
		var err error
		if listings[i], err = x.list(kind); err != nil {
			unlisted[kind] = err
		}
		files += len(listings[i])
	}
	opening.Wait()
	// A guest mostly has a few records, which are quicker to read than its worktree's whole index.
	if !x.opened && len(x.segments) == 0 && files > batchFiles/2 {
		x.open()
	}

	return x.survives(func() {
		var c change
		for i, kind := range kinds {
			x.compareFolder(&c, kind, listings[i], now)
		}
		x.apply(c)
	})
}

func (x *Index) compareFolder(c *change, kind schemas.Kind, listing []disk.Entry, now time.Time) {
	seen := make(map[*segment][]bool, len(x.segments))
	for _, s := range x.segments {
		seen[s] = make([]bool, len(s.rows))
	}
	var last record
	for _, entry := range listing {
		id, isRecord := kind.ID(entry.Name)
		if !isRecord || entry.Stamp.Mode.IsDir() {
			continue
		}
		ref := schemas.Ref{Kind: kind, ID: id}
		// Most rows were made in the order of an earlier listing, and trying the next is much quicker than a lookup.
		old := record{last.segment, last.doc + 1}
		known := old.is(ref)
		if !known {
			old, known = x.find(ref)
		}
		if known {
			last = old
			seen[old.segment][old.doc] = true
		}
		x.compare(c, file{ref, entry.Stamp, entry.Stamp.SettledAt(now)}, old, known)
	}
	for r := range x.under(byKind.key(string(kind))) {
		if !seen[r.segment][r.doc] {
			c.removed = append(c.removed, r)
		}
	}
}

func (x *Index) list(kind schemas.Kind) ([]disk.Entry, error) {
	err := x.checkFolder(kind)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var entries []disk.Entry
	if err == nil && x.Skip == nil {
		entries, err = x.listFolder(kind)
	} else if err == nil {
		entries, err = x.listUnskipped(kind)
	}
	if limit := maxRecords / len(schemas.Kinds); len(entries) >= limit {
		err = fmt.Errorf("it has %d files, past the limit of %d", len(entries), limit-1)
	}
	if err != nil {
		return nil, err
	}
	return entries, nil
}

func (x *Index) checkFolder(kind schemas.Kind) error { return x.realFolder(kind.Dir()) }

// realFolder refuses a symlink, which could lead out of the project.
func (x *Index) realFolder(name string) error {
	for _, dir := range []string{x.dir, filepath.Join(x.dir, name)} {
		if stamp, err := disk.Lstat(dir); err != nil {
			return err
		} else if !stamp.Mode.IsDir() {
			return errors.New("it must be a real folder, not a file or a symlink")
		}
	}
	return nil
}

// compare notes what must be done about a file that is there.
func (x *Index) compare(c *change, f file, old record, known bool) {
	if known && old.row().stamp() == f.stamp {
		if *old.state()&unsettled == 0 {
			return
		}
		if x.contentOf(f) == old.row().content {
			if f.settled && old.row().content != unread {
				c.settled = append(c.settled, old)
			}
			return
		}
	}
	if known {
		c.removed = append(c.removed, old)
	}
	c.added = append(c.added, f)
}

// unread is the content hash of a file that could not be read.
const unread = 0

func (x *Index) contentOf(f file) uint64 {
	data, err := x.load(f)
	if err != nil {
		return unread
	}
	return xxhash.Sum64(data)
}
