package index

import (
	"cmp"
	"math/bits"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/terms"
	"github.com/cairn/cairn/store/disk"
)

// batchFiles is the most that one core reads and sorts at a time.
const batchFiles = 256

// bytesPerTerm is about how much of a file gives one term.
const bytesPerTerm = 2

// A file is a record as a listing found it.
type file struct {
	ref     schemas.Ref
	stamp   disk.Stamp
	settled bool
}

func (x *Index) path(ref schemas.Ref) string {
	return filepath.Join(x.dir, ref.Kind.Dir(), ref.ID+ref.Kind.Ext())
}

func (x *Index) load(f file) ([]byte, error) {
	return disk.Read(x.path(f.ref), f.stamp, x.MaxFileBytes)
}

// build indexes files on all cores.
func (x *Index) build(files []file) *segment {
	var reporting sync.Mutex
	done := 0
	// Halves are merged as they finish, so that few segments are alive at once.
	var split func(part []file, cores int) *segment
	split = func(part []file, cores int) *segment {
		if len(part) <= batchFiles && (cores < 2 || len(part) < 16) {
			batch := x.buildBatch(part)
			if x.Progress != nil {
				reporting.Lock()
				defer reporting.Unlock()
				done += len(part)
				x.Progress(done, len(files))
			}
			return batch
		}
		if cores < 2 {
			return freeIfLarge(merge(split(part[:len(part)/2], 1), split(part[len(part)/2:], 1)))
		}
		middle := len(part) * (cores / 2) / cores
		first := make(chan *segment)
		go func() { first <- split(part[:middle], cores/2) }()
		second := split(part[middle:], cores-cores/2)
		return freeIfLarge(merge(<-first, second))
	}
	return split(files, runtime.GOMAXPROCS(0))
}

// freeIfLarge hands the halves of a very large segment back at once. Left to the collector, they would double the peak.
func freeIfLarge(merged *segment) *segment {
	if len(merged.postings) > 4*largeSegment {
		debug.FreeOSMemory()
	}
	return merged
}

type occurrence struct {
	hash    uint64
	posting posting
}

func (x *Index) buildBatch(files []file) *segment {
	s := &segment{}
	bytes := int64(0)
	for _, f := range files {
		bytes += min(f.stamp.Size, schemas.MaxNoteBytes)
	}
	found := make([]occurrence, 0, bytes/bytesPerTerm)
	for _, f := range files {
		data, err := x.load(f)
		switch {
		case disk.Absent(err):
		case err != nil:
			// A read can fail for a passing reason, so the file is read again next time even if its stamp is the same.
			f.settled = false
			found = s.add(found, f, unread, Doc{Problem: x.Unreadable(f.ref, err)})
		default:
			found = s.add(found, f, xxhash.Sum64(data), x.describe(f.ref, data))
		}
	}
	s.invert(sortByHash(found))
	s.tally()
	return s
}

// add appends a record's row, and an occurrence for each use of a term in it.
func (s *segment) add(found []occurrence, f file, content uint64, doc Doc) []occurrence {
	first := len(found)
	length := 0
	title := titleEnd(doc.Text)
	for term := range terms.Of(doc.Text) {
		count := countOf(term, title)
		found = append(found, occurrence{term.Hash, posting(count)})
		if term.Sort == terms.Stem || term.Sort == terms.Glyph {
			length += count
		}
	}
	for _, key := range doc.keys(f.ref) {
		found = append(found, occurrence{key, 1})
	}
	for i, shared := first, posting(len(s.rows)<<impactBits|lengthClass(length)<<countBits); i < len(found); i++ {
		found[i].posting |= shared
	}

	if doc.Problem != nil {
		doc.Status = schemas.Broken
	}
	// The file's time also orders the records that were saved within one second.
	if modified := time.Unix(0, f.stamp.Modified); doc.Time.IsZero() || modified.Sub(doc.Time).Abs() < 2*time.Second {
		doc.Time = modified
	}
	own := stateOf(f.ref.Kind, doc.Status)
	start := len(s.text)
	s.text = doc.appendFields(s.text, f.ref.ID)
	s.rows = append(s.rows, row{
		size: f.stamp.Size, modified: f.stamp.Modified, changed: f.stamp.Changed, inode: f.stamp.Inode, mode: uint32(f.stamp.Mode),
		content: content, length: uint32(length), textStart: uint32(start), textEnd: uint32(len(s.text)), own: own,
	})
	if !f.settled {
		own |= unsettled
	}
	s.times = append(s.times, doc.Time.UnixNano())
	s.states = append(s.states, own)
	return found
}

func countOf(term terms.Term, titleEnd int) int {
	if term.Start < titleEnd {
		return titleCount
	}
	return 1
}

// titleEnd is where the part of a text ends that says what it is about.
func titleEnd(text string) int {
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		return min(end, titleBytes)
	}
	return titleBytes
}

// sortByHash keeps the order of equal hashes. It deals the occurrences into
// buckets by their top bits, which leaves almost nothing to compare.
func sortByHash(found []occurrence) []occurrence {
	shift := 64 - bits.Len(uint(len(found)/4))
	ends := make([]uint32, 1<<(64-shift)+1)
	for _, o := range found {
		ends[o.hash>>shift+1]++
	}
	for i := 1; i < len(ends); i++ {
		ends[i] += ends[i-1]
	}
	sorted := make([]occurrence, len(found))
	for _, o := range found {
		sorted[ends[o.hash>>shift]] = o
		ends[o.hash>>shift]++
	}
	start := uint32(0)
	for _, end := range ends {
		if end-start > 1 {
			slices.SortStableFunc(sorted[start:end], func(a, b occurrence) int { return cmp.Compare(a.hash, b.hash) })
		}
		start = end
	}
	return sorted
}

func (s *segment) invert(sorted []occurrence) {
	s.postings = make([]posting, 0, len(sorted))
	s.hashes = make([]uint64, 0, len(sorted)/2)
	s.starts = make([]uint32, 0, len(sorted)/2)
	for i, o := range sorted {
		if i == 0 || o.hash != sorted[i-1].hash {
			s.hashes = append(s.hashes, o.hash)
			s.starts = append(s.starts, uint32(len(s.postings)))
		} else if last := &s.postings[len(s.postings)-1]; last.doc() == o.posting.doc() {
			*last = *last&^maxCount | min(*last&maxCount+o.posting&maxCount, maxCount)
			continue
		}
		s.postings = append(s.postings, o.posting)
	}
	s.starts = append(s.starts, uint32(len(s.postings)))
}
