package index

import (
	"cmp"
	"math"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/terms"
)

// BM25's constants: k1, b, and k3 for a word that the query repeats.
const (
	saturation      = 2.0
	lengthNorm      = 0.75
	querySaturation = 8.0
)

// A word in the title of a record, or of a query, counts as several.
const (
	titleCount = 3
	titleBytes = 200
)

var sortWeights = [...]float64{
	terms.Stem: 1, terms.Glyph: 1, terms.Identifier: 0.5, terms.WordPair: 0.3, terms.CharacterPair: 0.4, terms.Prefix: 0.4,
}

// A search by rare words takes a few, and then more until it has so many words or postings.
const (
	fewRareTerms = 4
	maxRareTerms = 24
	rarePostings = 4096
)

// Lengths are kept on a logarithmic scale, in steps of about 5%.
const (
	lengthSteps = 14
	lengthUnit  = 12
)

func lengthClass(length int) int {
	return min(int(math.Round(lengthSteps*math.Log2(1+float64(length)/lengthUnit))), 1<<lengthBits-1)
}

// A scorer has BM25's factor for each length and count that a posting can hold.
type scorer struct {
	average int // the class of the average length
	factors [1 << impactBits]float32
}

// rescale follows the average length of a record. The caller holds mu.
func (x *Index) rescale() {
	length := 0
	for _, s := range x.segments {
		length += s.length
	}
	average := max(lengthClass(length/max(x.count(), 1)), 1)
	if x.scorer != nil && x.scorer.average == average {
		return
	}
	lengthOf := func(class int) float64 { return math.Exp2(float64(class)/lengthSteps) - 1 }
	x.scorer = &scorer{average: average}
	for class := range 1 << lengthBits {
		damping := saturation * (1 - lengthNorm + lengthNorm*lengthOf(class)/lengthOf(average))
		for count := 1; count <= maxCount; count++ {
			x.scorer.factors[class<<countBits|count] = float32(float64(count) / (float64(count) + damping))
		}
	}
}

// A clause is one term of a query. No record gains more from it than its weight.
type clause struct {
	hash    uint64
	weight  float32
	records int
	// A filler adds to the score of a record that another term found, but finds none.
	filler bool
	lists  [][]posting // one for each segment
}

// clauses gives the terms of a query that some record has, the weightiest first and fillers last.
func (x *Index) clauses(query *schemas.Query) []clause {
	asked := slices.SortedFunc(terms.Of(query.Text), func(a, b terms.Term) int {
		return cmp.Or(cmp.Compare(a.Hash, b.Hash), cmp.Compare(a.Sort, b.Sort))
	})
	records := float64(x.count())
	title := titleEnd(query.Text)
	onlyFillers := !slices.ContainsFunc(asked, func(term terms.Term) bool { return !term.Filler })
	clauses := make([]clause, 0, len(asked))
	lists := make([][]posting, 0, len(asked)*len(x.segments))
	for len(asked) > 0 {
		term, repeats := asked[0], 0
		for ; len(asked) > 0 && asked[0].Hash == term.Hash; asked = asked[1:] {
			repeats += countOf(asked[0], title)
		}
		if query.Rare && !term.Meaningful() && !onlyFillers {
			continue
		}
		c := clause{hash: term.Hash, filler: term.Filler && !onlyFillers}
		for _, s := range x.segments {
			list := s.list(term.Hash)
			lists = append(lists, list)
			c.records += s.living(list)
		}
		if c.records == 0 {
			continue
		}
		rarity := math.Log(1 + (records-float64(c.records)+0.5)/(float64(c.records)+0.5))
		emphasis := float64(repeats) * (querySaturation + 1) / (float64(repeats) + querySaturation)
		c.weight = float32(sortWeights[term.Sort] * rarity * emphasis)
		c.lists = lists[len(lists)-len(x.segments):]
		clauses = append(clauses, c)
	}
	if query.Rare {
		clauses = rarest(clauses)
	}
	slices.SortFunc(clauses, func(a, b clause) int {
		switch {
		case a.filler == b.filler:
			return cmp.Or(cmp.Compare(b.weight, a.weight), cmp.Compare(a.hash, b.hash))
		case a.filler:
			return 1
		default:
			return -1
		}
	})
	return clauses
}

func rarest(clauses []clause) []clause {
	slices.SortFunc(clauses, func(a, b clause) int { return cmp.Or(cmp.Compare(a.records, b.records), cmp.Compare(a.hash, b.hash)) })
	postings := 0
	for i, c := range clauses {
		if i == maxRareTerms || i >= fewRareTerms && postings >= rarePostings {
			return clauses[:i]
		}
		postings += c.records
	}
	return clauses
}
