package index

import (
	"bytes"
	"io/fs"
	"math/bits"
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// A segment indexes some records in flat arrays, which a mapped file can back.
// Only its states ever change.
type segment struct {
	rows     []row
	times    []int64  // apart from the rows, since listings scan them
	hashes   []uint64 // of terms and facet keys, ascending
	starts   []uint32 // where each hash's postings start, and where the last ones end
	postings []posting
	text     []byte
	states   []state

	dead   []uint32 // the records that are gone, ascending
	length int      // the words of all the others
}

type row struct {
	size, modified, changed int64
	inode, content          uint64
	mode, length            uint32
	textStart, textEnd      uint32
	own                     state // as the file alone has it
	_                       [7]byte
}

func (r *row) stamp() disk.Stamp {
	return disk.Stamp{Size: r.size, Modified: r.modified, Changed: r.changed, Inode: r.inode, Mode: fs.FileMode(r.mode)}
}

// A posting is a record's number, then the class of its length and the term's
// count in it, so that scoring needs no other memory.
type posting uint32

const (
	countBits  = 4
	lengthBits = 7
	impactBits = countBits + lengthBits
	impactMask = 1<<impactBits - 1
	maxCount   = 1<<countBits - 1
	maxRecords = 1 << (32 - impactBits)
)

func (p posting) doc() uint32 { return uint32(p >> impactBits) }

// seek gives the postings from a record on, and whether the first is that record's.
func seek(list []posting, doc uint32) ([]posting, bool) {
	target := posting(doc << impactBits)
	reach := 8
	for reach < len(list) && list[reach] < target {
		list, reach = list[reach:], reach*2
	}
	at, _ := slices.BinarySearch(list[:min(reach, len(list))], target)
	list = list[at:]
	return list, len(list) > 0 && list[0].doc() == doc
}

// list gives a hash's postings. Hashes are evenly spread, so their value says where to look.
func (s *segment) list(hash uint64) []posting {
	low := 0
	high := len(s.hashes)
	floor := uint64(0)
	ceiling := ^uint64(0)
	for guesses := 0; guesses < 6 && high-low > 8 && floor < ceiling; guesses++ {
		upper, lower := bits.Mul64(hash-floor, uint64(high-low-1))
		step, _ := bits.Div64(upper, lower, ceiling-floor)
		switch at := low + int(step); {
		case s.hashes[at] < hash:
			low, floor = at+1, s.hashes[at]
		case s.hashes[at] > hash:
			high, ceiling = at, s.hashes[at]
		default:
			low, high = at, at+1
		}
	}
	at, found := slices.BinarySearch(s.hashes[low:high], hash)
	if !found {
		return nil
	}
	return s.postings[s.starts[low+at]:s.starts[low+at+1]]
}

// living counts the postings whose records are not gone.
func (s *segment) living(list []posting) int {
	count := len(list)
	if len(list) < 8*len(s.dead) {
		for _, p := range list {
			if s.states[p.doc()]&gone != 0 {
				count--
			}
		}
		return count
	}
	for _, doc := range s.dead {
		var found bool
		list, found = seek(list, doc)
		if found {
			count--
		}
	}
	return count
}

// tally works out dead and length from the states.
func (s *segment) tally() {
	s.dead, s.length = nil, 0
	for doc, state := range s.states {
		if state&gone != 0 {
			s.dead = append(s.dead, uint32(doc))
		} else {
			s.length += int(s.rows[doc].length)
		}
	}
}

// A record is one row of a segment.
type record struct {
	segment *segment
	doc     uint32
}

func (r record) row() *row     { return &r.segment.rows[r.doc] }
func (r record) state() *state { return &r.segment.states[r.doc] }

func (r record) remove() {
	*r.state() |= gone
	at, _ := slices.BinarySearch(r.segment.dead, r.doc)
	r.segment.dead = slices.Insert(r.segment.dead, at, r.doc)
	r.segment.length -= int(r.row().length)
}

// field is part of the segment's memory: copy it before the lock is released.
func (r record) field(number int) []byte {
	text := r.segment.text[r.row().textStart:r.row().textEnd]
	for range number {
		text = text[bytes.IndexByte(text, fieldEnd[0])+1:]
	}
	return text[:bytes.IndexByte(text, fieldEnd[0])]
}

// is reports whether there is such a row, and it is the living record of this name.
func (r record) is(ref schemas.Ref) bool {
	if r.segment == nil || int(r.doc) >= len(r.segment.rows) {
		return false
	}
	return *r.state()&gone == 0 && r.state().kind() == ref.Kind && string(r.field(fieldID)) == ref.ID
}

func (r record) ref() schemas.Ref {
	return schemas.Ref{Kind: r.state().kind(), ID: string(r.field(fieldID))}
}

func (r record) card() schemas.Card {
	return schemas.Card{
		Ref:        r.ref(),
		Status:     r.state().status(),
		Scope:      splitItems(r.field(fieldScope)),
		Supersedes: splitItems(r.field(fieldSupersedes)),
		Time:       time.Unix(0, r.segment.times[r.doc]),
	}
}

// ownCard has the status that the record's own file gives it.
func (r record) ownCard() schemas.Card {
	card := r.card()
	card.Status = r.row().own.status()
	return card
}

// merge makes one segment of the living records of two, in their order.
func merge(a, b *segment) *segment {
	records := len(a.rows) + len(b.rows)
	out := &segment{
		rows:     make([]row, 0, records),
		times:    make([]int64, 0, records),
		states:   make([]state, 0, records),
		hashes:   make([]uint64, 0, len(a.hashes)+len(b.hashes)),
		starts:   make([]uint32, 1, len(a.hashes)+len(b.hashes)+1),
		postings: make([]posting, 0, len(a.postings)+len(b.postings)),
		text:     make([]byte, 0, len(a.text)+len(b.text)),
	}
	fromA := out.adopt(a)
	fromB := out.adopt(b)
	for i, j := 0, 0; i < len(a.hashes) || j < len(b.hashes); {
		var hash uint64
		if j == len(b.hashes) || i < len(a.hashes) && a.hashes[i] <= b.hashes[j] {
			hash = a.hashes[i]
			out.renumber(a.postings[a.starts[i]:a.starts[i+1]], fromA)
			i++
		} else {
			hash = b.hashes[j]
		}
		if j < len(b.hashes) && b.hashes[j] == hash {
			out.renumber(b.postings[b.starts[j]:b.starts[j+1]], fromB)
			j++
		}
		if end := uint32(len(out.postings)); end > out.starts[len(out.hashes)] {
			out.hashes = append(out.hashes, hash)
			out.starts = append(out.starts, end)
		}
	}
	out.tally()
	return out
}

// adopt appends the living records of another segment, and gives the new number of each, or -1.
func (s *segment) adopt(from *segment) []int32 {
	numbers := make([]int32, len(from.rows))
	for doc, row := range from.rows {
		if from.states[doc]&gone != 0 {
			numbers[doc] = -1
			continue
		}
		numbers[doc] = int32(len(s.rows))
		start := len(s.text)
		s.text = append(s.text, from.text[row.textStart:row.textEnd]...)
		row.textStart = uint32(start)
		row.textEnd = uint32(len(s.text))
		s.rows = append(s.rows, row)
		s.times = append(s.times, from.times[doc])
		s.states = append(s.states, from.states[doc])
	}
	return numbers
}

func (s *segment) renumber(list []posting, numbers []int32) {
	for _, p := range list {
		if number := numbers[p.doc()]; number >= 0 {
			s.postings = append(s.postings, posting(number)<<impactBits|p&impactMask)
		}
	}
}
