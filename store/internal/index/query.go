package index

import (
	"bytes"
	"cmp"
	"math/bits"
	"slices"

	"github.com/cairn/cairn/schemas"
)

// Find answers a query.
func (x *Index) Find(query schemas.Query) schemas.Found { return x.FindAmong(query, nil) }

// answer gives each card to label, with the segment that it came from.
func (x *Index) answer(query *schemas.Query, label func(*schemas.Card, *segment)) (found schemas.Found) {
	f := filter{classes: classesOf(query.Kinds, query.Statuses)}
	if scope := newScopeFilter(query); scope != nil {
		for _, s := range x.segments {
			f.members = append(f.members, scope.members(s))
		}
	}
	best := topRecords{size: query.Limit}
	if query.Text == "" {
		found.Total = x.newest(query, f, &best)
	} else {
		x.search(query, f, &best)
		found.Total = len(best.places)
	}
	found.Cards = make([]schemas.Card, len(best.places))
	for i, place := range best.places {
		found.Cards[i] = place.card()
		if query.Text != "" {
			found.Cards[i].Score = float64(place.score)
		}
		found.Cards[i].Unchallenged = !x.anyUnder(bySuperseded.key(found.Cards[i].ID))
		label(&found.Cards[i], place.segment)
	}
	x.countShared(query.Words, best.places, found.Cards)
	return found
}

func (x *Index) countShared(words map[uint64]struct{}, places []place, cards []schemas.Card) {
	for _, s := range x.segments {
		if !slices.ContainsFunc(places, func(p place) bool { return p.segment == s }) {
			continue
		}
		for word := range words {
			list := s.list(word)
			for i, p := range places {
				if _, has := seek(list, p.doc); has && p.segment == s {
					cards[i].Shared++
				}
			}
		}
	}
}

// A filter is the part of a query that records pass or fail.
type filter struct {
	classes classes
	members []bitset // for each segment; nil when scope does not count
}

// newest offers every record that passes, and counts them. It goes backwards,
// since newer records mostly come later and then few displace one of the best.
func (x *Index) newest(query *schemas.Query, f filter, best *topRecords) (total int) {
	verified := classesOf(nil, []string{schemas.Verified})
	for i, s := range slices.Backward(x.segments) {
		corrections := make(bitset, len(s.rows)/64+1)
		if f.members != nil {
			corrections.addAll(s.list(byCorrection.key("")))
		}
		offer := func(doc uint32) {
			if state := s.states[doc]; f.classes.has(state) {
				total++
				var score float32
				if verified.has(state) {
					score += 2
				}
				if corrections.has(doc) {
					score++
				}
				if best.admits(score, s.times[doc]) {
					best.offer(place{record{s, doc}, score, s.times[doc]})
				}
			}
		}
		if f.members != nil {
			for at, word := range slices.Backward(f.members[i]) {
				for word != 0 {
					bit := bits.Len64(word) - 1
					word &^= 1 << bit
					offer(uint32(at*64 + bit))
				}
			}
			continue
		}
		for _, kind := range schemas.Kinds {
			if len(query.Kinds) == 0 || slices.Contains(query.Kinds, kind) {
				for _, p := range slices.Backward(s.list(byKind.key(string(kind)))) {
					offer(p.doc())
				}
			}
		}
	}
	return total
}

// A topRecords keeps the best few records in order: by score, then the newest, then by name.
type topRecords struct {
	size   int
	places []place
}

type place struct {
	record
	score float32
	time  int64
}

func (a place) compare(b place) int {
	if order := cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(b.time, a.time)); order != 0 {
		return order
	}
	return cmp.Or(bytes.Compare(a.field(fieldID), b.field(fieldID)), cmp.Compare(a.state().kind(), b.state().kind()))
}

// threshold is the score that a record needs to have a chance.
func (p *topRecords) threshold() float32 {
	if len(p.places) < p.size || p.size == 0 {
		return 0
	}
	return p.places[p.size-1].score
}

// admits is the quick part of offer, small enough to be inlined in a pass over every record.
func (p *topRecords) admits(score float32, time int64) bool {
	if len(p.places) < p.size || p.size == 0 {
		return p.size > 0
	}
	last := &p.places[p.size-1]
	return score > last.score || score == last.score && time >= last.time
}

func (p *topRecords) offer(next place) {
	if !p.admits(next.score, next.time) {
		return
	}
	if len(p.places) == p.size {
		if next.compare(p.places[p.size-1]) > 0 {
			return
		}
		p.places = p.places[:p.size-1]
	}
	at, _ := slices.BinarySearchFunc(p.places, next, place.compare)
	p.places = slices.Insert(p.places, at, next)
}
