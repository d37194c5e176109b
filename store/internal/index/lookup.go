package index

import (
	"cmp"
	"encoding/json"
	"iter"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/cairn/cairn/schemas"
)

// under gives the living records that have a key.
func (x *Index) under(key uint64) iter.Seq[record] {
	return func(yield func(record) bool) {
		for _, s := range x.segments {
			for _, p := range s.list(key) {
				if s.states[p.doc()]&gone == 0 && !yield(record{s, p.doc()}) {
					return
				}
			}
		}
	}
}

func (x *Index) anyUnder(key uint64) bool {
	for range x.under(key) {
		return true
	}
	return false
}

func (x *Index) find(ref schemas.Ref) (record, bool) {
	for r := range x.under(nameKey(ref)) {
		if r.is(ref) {
			return r, true
		}
	}
	return record{}, false
}

// Card gives what is known of one record.
func (x *Index) Card(ref schemas.Ref) (card schemas.Card, known bool) {
	x.read(func() {
		var r record
		r, known = x.find(ref)
		if known {
			card = r.card()
		}
	})
	return card, known
}

// Packed gives the packed form of a record, if the index has one of exactly this content.
func (x *Index) Packed(ref schemas.Ref, content []byte) (packed []byte) {
	hash := xxhash.Sum64(content)
	x.mu.RLock()
	defer x.mu.RUnlock()
	// A damaged index gives nothing, and the next query replaces it.
	x.survives(func() {
		if r, known := x.find(ref); known && r.row().content == hash {
			packed = slices.Clone(r.field(fieldPacked))
		}
	})
	return packed
}

// Listed gives the sorted ids of a kind that have a status. With "" it gives all that are not broken.
func (x *Index) Listed(kind schemas.Kind, status string) []string {
	var ids []string
	x.read(func() {
		ids = nil
		for r := range x.under(byKind.key(string(kind))) {
			if has := r.state().status(); has == status || status == "" && has != schemas.Broken {
				ids = append(ids, string(r.field(fieldID)))
			}
		}
	})
	slices.Sort(ids)
	return ids
}

// CitingNote is a verified note or dead end, with its cites.
type CitingNote struct {
	schemas.Ref
	Cites []schemas.Cite
}

// Citing gives the verified notes, then dead ends, that have a cite, by id.
func (x *Index) Citing() []CitingNote {
	var notes []CitingNote
	x.read(func() {
		notes = nil
		for r := range x.under(byCiting.key("")) {
			note := CitingNote{Ref: r.ref()}
			if r.state().status() == schemas.Verified && json.Unmarshal(r.field(fieldCites), &note.Cites) == nil {
				notes = append(notes, note)
			}
		}
	})
	slices.SortFunc(notes, func(a, b CitingNote) int {
		return cmp.Or(slices.Index(schemas.Kinds, a.Kind)-slices.Index(schemas.Kinds, b.Kind), cmp.Compare(a.ID, b.ID))
	})
	return notes
}

// PinnedElsewhere counts the notes that have a cite which was pinned at another commit than this.
func (x *Index) PinnedElsewhere(commit string) (count int) {
	x.read(func() {
		count = 0
		for _, s := range x.segments {
			count += s.living(s.list(byPinned.key(""))) - s.living(s.list(byPinnedAt.key(commit)))
		}
	})
	return count
}

// Any reports whether there is a record of a kind.
func (x *Index) Any(kind schemas.Kind) (found bool) {
	x.read(func() { found = x.anyUnder(byKind.key(string(kind))) })
	return found
}

// Problems gives the problem of every broken record, by path.
func (x *Index) Problems() []schemas.Problem {
	var problems []schemas.Problem
	x.read(func() {
		problems = nil
		for r := range x.under(byProblem.key("")) {
			ref := r.ref()
			problems = append(problems, schemas.Problem{
				Path: ref.Kind.Path(ref.ID), Code: string(r.field(fieldCode)), Cause: string(r.field(fieldCause)), Fix: string(r.field(fieldFix)),
			})
		}
	})
	slices.SortFunc(problems, func(a, b schemas.Problem) int { return cmp.Compare(a.Path, b.Path) })
	return problems
}

// Identical gives the records that have an identity, oldest first.
func (x *Index) Identical(identity string) []schemas.Card { return x.cards(byIdentity.key(identity)) }

// Successors gives the notes that name an id in their supersedes, oldest first.
func (x *Index) Successors(id string) []schemas.Card { return x.cards(bySuperseded.key(id)) }

func (x *Index) cards(key uint64) []schemas.Card {
	var cards []schemas.Card
	x.read(func() {
		cards = nil
		for r := range x.under(key) {
			cards = append(cards, r.card())
		}
	})
	slices.SortFunc(cards, func(a, b schemas.Card) int {
		return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID), cmp.Compare(a.Kind, b.Kind))
	})
	return cards
}
