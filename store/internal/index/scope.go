package index

import (
	"bytes"
	"iter"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
)

// above gives the folders above a path, the project's root first.
func above(path string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for end := range len(path) {
			if (end == 0 || path[end] == '/') && !yield(path[:end]) {
				return
			}
		}
	}
}

func scopeKeys(scope []string) []uint64 {
	if len(scope) == 0 {
		return []uint64{byNoScope.key("")}
	}
	var keys []uint64
	for _, pattern := range scope {
		path, wild := glob.Anchor(pattern)
		at, under := byPath, byPathUnder
		if wild {
			at, under = byGlobUnder, byGlobInside
		}
		keys = append(keys, at.key(path))
		for folder := range above(path) {
			keys = append(keys, under.key(folder))
		}
	}
	return keys
}

// A bitset has a bit for each record of a segment.
type bitset []uint64

func (b bitset) has(doc uint32) bool { return b[doc/64]>>(doc%64)&1 != 0 }
func (b bitset) add(doc uint32)      { b[doc/64] |= 1 << (doc % 64) }

func (b bitset) addAll(list []posting) {
	for _, p := range list {
		b.add(p.doc())
	}
}

// A scopeFilter finds the records whose scope meets a query's paths. Two plain paths meet
// when one is at or under the other, which the keys settle; only globs need a closer look.
type scopeFilter struct {
	query          *schemas.Query
	certain, maybe []uint64
	answers        map[string]bool
}

func newScopeFilter(query *schemas.Query) *scopeFilter {
	if query.Task != "" {
		return &scopeFilter{certain: []uint64{byTask.key(query.Task)}}
	}
	if len(query.Places) == 0 && !query.ProjectWide {
		return nil
	}
	f := &scopeFilter{query: query, answers: map[string]bool{}}
	if query.ProjectWide {
		f.certain = append(f.certain, byNoScope.key(""))
	}
	for _, place := range query.Places {
		path, wild := glob.Anchor(place.Path)
		plain := []uint64{byPath.key(path)}
		if wild || place.Kind != glob.File {
			plain = append(plain, byPathUnder.key(path))
		}
		f.maybe = append(f.maybe, byGlobUnder.key(path), byGlobInside.key(path))
		for folder := range above(path) {
			plain = append(plain, byPath.key(folder))
			f.maybe = append(f.maybe, byGlobUnder.key(folder))
		}
		if wild {
			f.maybe = append(f.maybe, plain...)
		} else {
			f.certain = append(f.certain, plain...)
		}
	}
	slices.Sort(f.certain)
	slices.Sort(f.maybe)
	f.certain = slices.Compact(f.certain)
	f.maybe = slices.Compact(f.maybe)
	return f
}

func (f *scopeFilter) members(s *segment) bitset {
	members := make(bitset, len(s.rows)/64+1)
	for _, key := range f.certain {
		members.addAll(s.list(key))
	}
	for _, key := range f.maybe {
		for _, p := range s.list(key) {
			if !members.has(p.doc()) && f.meets(record{s, p.doc()}) {
				members.add(p.doc())
			}
		}
	}
	return members
}

func (f *scopeFilter) meets(r record) bool {
	for item := range bytes.SplitSeq(r.field(fieldScope), []byte(itemEnd)) {
		answer, known := f.answers[string(item)]
		if !known {
			pattern := string(item)
			answer = slices.ContainsFunc(f.query.Places, func(place glob.Place) bool { return place.In(pattern) })
			f.answers[pattern] = answer
		}
		if answer {
			return true
		}
	}
	return false
}
