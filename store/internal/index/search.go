package index

import (
	"math"
	"slices"
	"sync"

	"github.com/cairn/cairn/schemas"
)

// A tally adds up the scores of one segment's records. Between searches its scores are all zero.
type tally struct {
	scores []float32
	racing []uint32 // the records that have a score
}

var tallies = sync.Pool{New: func() any { return new(tally) }}

const (
	// longList is the length from which it pays to ask whether a list can be skipped.
	longList = 512
	// seekCost is how many postings can be scanned in the time of one seek.
	seekCost = 12
	// roundingSlack keeps a record in the race that only a rounding error would put out.
	roundingSlack = 1.001
)

// search finds exactly the best records, without reading most postings of the
// common words (MaxScore): once the remaining terms cannot lift an unseen record
// onto the podium, only those already seen are followed.
func (x *Index) search(query *schemas.Query, f filter, best *topRecords) {
	clauses := x.clauses(query)
	if len(clauses) == 0 || best.size == 0 {
		return
	}
	remaining := make([]float32, len(clauses)+1)
	for i, c := range slices.Backward(clauses) {
		remaining[i] = remaining[i+1] + c.weight*roundingSlack
	}
	t := tallies.Get().(*tally)
	for i, s := range x.segments {
		if len(t.scores) < len(s.rows) {
			t.scores = make([]float32, len(s.rows))
			t.racing = make([]uint32, 0, len(s.rows)+1)
		}
		r := race{tally: t, segment: s, factors: &x.scorer.factors, classes: f.classes, best: best}
		if f.members != nil {
			r.members = f.members[i]
		}
		r.run(clauses, remaining, i)
	}
	tallies.Put(t)
}

// A race is the search of one segment.
type race struct {
	*tally
	segment *segment
	factors *[1 << impactBits]float32
	classes classes
	members bitset
	best    *topRecords
}

func (r *race) run(clauses []clause, remaining []float32, segment int) {
	bar := r.best.threshold()
	next := 0
	for ; next < len(clauses) && !clauses[next].filler; next++ {
		list := clauses[next].lists[segment]
		if len(list) >= longList && 2*len(list) >= len(r.racing) && 2*remaining[next] < remaining[0] {
			bar = r.raise(bar)
		}
		if remaining[next] < bar {
			break
		}
		r.enter(list, clauses[next].weight)
	}
	for ordered := false; next < len(clauses); next++ {
		list, weight := clauses[next].lists[segment], clauses[next].weight
		if len(list) >= len(r.racing) {
			bar = r.raise(bar)
			r.dropBelow(bar - remaining[next])
		}
		if len(list) < seekCost*len(r.racing) {
			r.scan(list, weight)
			continue
		}
		if !ordered {
			slices.Sort(r.racing)
			ordered = true
		}
		r.visit(list, weight)
	}
	r.offerTo(r.best, bar)
	for _, doc := range r.racing {
		r.scores[doc] = 0
	}
	r.racing = r.racing[:0]
}

// enter scores every record of a list.
func (r *race) enter(list []posting, weight float32) {
	scores, factors := r.scores, r.factors
	racing := r.racing[:cap(r.racing)]
	count := len(r.racing)
	for _, p := range list {
		score := scores[p.doc()]
		// Writing first and counting after spares a branch that cannot be predicted.
		racing[count] = p.doc()
		if math.Float32bits(score) == 0 {
			count++
		}
		scores[p.doc()] = score + float32(weight*factors[p&impactMask])
	}
	r.racing = racing[:count]
}

// scan scores the records of a list that are in the race.
func (r *race) scan(list []posting, weight float32) {
	scores, factors := r.scores, r.factors
	for _, p := range list {
		if scores[p.doc()] != 0 {
			scores[p.doc()] += float32(weight * factors[p&impactMask])
		}
	}
}

// visit does what scan does, when the records in the race are few and in order.
func (r *race) visit(list []posting, weight float32) {
	for _, doc := range r.racing {
		var found bool
		list, found = seek(list, doc)
		if found {
			r.scores[doc] += float32(weight * r.factors[list[0]&impactMask])
		}
	}
}

// raise gives a score that enough records have already to fill the podium.
func (r *race) raise(bar float32) float32 {
	leaders := topRecords{size: r.best.size, places: make([]place, 0, min(r.best.size, len(r.racing)))}
	r.offerTo(&leaders, bar)
	return max(bar, leaders.threshold())
}

func (r *race) offerTo(p *topRecords, bar float32) {
	for _, doc := range r.racing {
		if score := r.scores[doc]; score >= bar && r.classes.has(r.segment.states[doc]) && (r.members == nil || r.members.has(doc)) {
			p.offer(place{record{r.segment, doc}, score, r.segment.times[doc]})
			bar = max(bar, p.threshold())
		}
	}
}

func (r *race) dropBelow(score float32) {
	kept := r.racing[:0]
	for _, doc := range r.racing {
		if r.scores[doc] >= score {
			kept = append(kept, doc)
		} else {
			r.scores[doc] = 0
		}
	}
	r.racing = kept
}
