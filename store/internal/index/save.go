package index

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/store/disk"
)

const (
	localDir = "local"
	fileName = "index"
	// largeSegment is the number of postings past which a merge leaves enough garbage to hand back at once.
	largeSegment = 1 << 18
)

// A save costs in proportion to all records, so it waits for a share of them to
// change: a large share while the process lives, a small one when it ends.
func unsavedWhileRunning(records int) int { return 128 + records/32 }
func unsavedAtClose(records int) int      { return 8 + records/512 }

func (x *Index) file() string { return filepath.Join(x.dir, localDir, fileName) }

// Load opens the saved index, if that has not happened, and checks no record.
func (x *Index) Load() {
	x.updating.Lock()
	defer x.updating.Unlock()
	if !x.opened {
		x.open()
	}
}

// open maps the saved segment. One that cannot be used is as good as none.
func (x *Index) open() { x.openKnown(0) }

// openKnown does not read the whole file to check it, if it has a checksum that was found right before.
func (x *Index) openKnown(checksum uint64) {
	x.opened = true
	if x.realFolder(localDir) != nil {
		return
	}
	saved, mapped := readFile(x.file(), x.seal(x.premise).equals, checksum)
	if saved == nil {
		if _, err := disk.Lstat(x.file()); err == nil {
			x.unsaved = unsavedAtClose(0) // However few the records, a useless file is replaced.
		}
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	x.segments = []*segment{saved}
	x.mapped = mapped
	x.rescale()
}

// fold merges segments into one, from the smallest up.
func fold(segments []*segment) *segment {
	if len(segments) == 1 && len(segments[0].dead) == 0 {
		return segments[0]
	}
	all := &segment{starts: []uint32{0}}
	for _, s := range slices.Backward(segments) {
		all = merge(s, all)
	}
	return all
}

// Rebuild reads every file again, and saves the result.
func (x *Index) Rebuild() error {
	x.updating.Lock()
	defer x.updating.Unlock()
	x.rebuild()
	x.unsaved = 0
	_, err := x.write(fold(x.copies()), x.premise)
	if disk.Absent(err) {
		return nil
	}
	return err
}

// Fault reports a saved index that cannot be used. One that has another premise is only out of date.
func (x *Index) Fault() error {
	if _, err := disk.Lstat(x.file()); disk.Absent(err) {
		return nil
	}
	saved, mapped := readFile(x.file(), x.seal("").sharesHome, 0)
	defer mapped.close()
	if saved == nil {
		return errors.New("it is damaged, or comes from another folder or version")
	}
	return nil
}

// write saves a segment and gives its checksum. It never creates the folder of the records.
func (x *Index) write(s *segment, premise string) (checksum uint64, err error) {
	_, err = disk.Lstat(x.dir)
	if err == nil && x.Prepare != nil {
		err = x.Prepare()
	}
	if err = cmp.Or(err, x.realFolder(localDir)); err != nil {
		return 0, err
	}
	x.removeAbandoned()
	x.recheckYoungStamps(s)
	sections, checksum := encode(s, x.seal(premise))
	return checksum, disk.ReplaceDerived(x.file(), sections...)
}

// removeAbandoned clears away what a process left that was killed while saving.
func (x *Index) removeAbandoned() {
	dir := filepath.Dir(x.file())
	entries, _ := disk.List(dir)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name, disk.TempPrefix) && time.Since(time.Unix(0, entry.Stamp.Modified)) > time.Hour {
			_ = os.Remove(filepath.Join(dir, entry.Name))
		}
	}
}

// recheckYoungStamps checks the records whose stamps have grown old enough to trust, so that the next process need not.
func (x *Index) recheckYoungStamps(s *segment) {
	now := time.Now()
	for doc, state := range s.states {
		r := record{s, uint32(doc)}
		if state&unsettled == 0 || r.row().content == unread || !r.row().stamp().SettledAt(now) {
			continue
		}
		if stamp, err := disk.Lstat(x.path(r.ref())); err == nil && stamp == r.row().stamp() && x.contentOf(file{ref: r.ref(), stamp: stamp}) == r.row().content {
			s.states[doc] &^= unsettled
		}
	}
}

// copies are the segments as they are now, whatever happens to them later.
func (x *Index) copies() []*segment {
	copies := make([]*segment, len(x.segments))
	for i, s := range x.segments {
		clone := *s
		clone.states = slices.Clone(s.states)
		clone.dead = slices.Clone(s.dead)
		copies[i] = &clone
	}
	return copies
}

// saveInBackground lets calls go on while the segments are merged and saved.
func (x *Index) saveInBackground() {
	copies := x.copies()
	done := make(chan struct{})
	source := x.mapped
	premise := x.premise
	x.saving = done
	x.frozen = len(copies)
	x.unsaved = 0
	go func() {
		defer close(done)
		if x.replace(copies, source, premise) > largeSegment {
			debug.FreeOSMemory()
		}
	}()
}

// replace saves the copies as one segment, puts it in their place, and gives its size in postings.
func (x *Index) replace(copies []*segment, source *mapping, premise string) int {
	var merged *segment
	var mapped *mapping
	intact := source.survives(func() {
		merged = fold(copies)
		checksum, err := x.write(merged, premise)
		if err != nil {
			return // That costs the next process time, and nothing else.
		}
		// Another process may have saved its own since.
		if reread, file := readFile(x.file(), x.seal(premise).equals, 0); reread != nil && file.checksum == checksum {
			merged, mapped = reread, file
		} else {
			file.close()
		}
	})

	x.updating.Lock()
	defer x.updating.Unlock()
	x.saving, x.frozen = nil, 0
	if !intact || mapped == nil && merged == copies[0] {
		return 0
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	next := 0
	for i, then := range copies {
		for doc, state := range then.states {
			if state&gone == 0 {
				// A record is settled if either side found it so.
				merged.states[next] = x.segments[i].states[doc] & (merged.states[next] | ^unsettled)
				next++
			}
		}
	}
	merged.tally()
	x.segments = slices.Concat([]*segment{merged}, x.segments[len(copies):])
	x.mapped.close()
	x.mapped = mapped
	return len(merged.postings)
}

// awaitSave lets go of updating until no save is under way.
func (x *Index) awaitSave() {
	for x.saving != nil {
		done := x.saving
		x.updating.Unlock()
		<-done
		x.updating.Lock()
	}
}
