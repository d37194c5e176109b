package page

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// maxOpened is how many records one view opens for a question that no index can answer.
const maxOpened = 2000

// find lists the records that answer a query, up to its limit, and counts them: with no text, also those past the limit.
func (r request) find(query schemas.Query) (refs []schemas.Ref, total int) {
	if query.Text != "" {
		refs = r.search(query)
		return refs, len(refs)
	}
	found := r.Catalog.Find(query)
	for _, card := range found.Cards {
		refs = append(refs, card.Ref)
	}
	return refs, found.Total
}

// search answers a query as agents' searches are answered, but first gives the records that hold each
// word as it was typed: a person types the start of a word, or pastes a file's name from the list.
func (r request) search(query schemas.Query) (refs []schemas.Ref) {
	words := strings.Fields(strings.ToLower(query.Text))
	ranked := r.Catalog.Find(query).Cards
	newest := query
	newest.Text, newest.Limit = "", maxOpened

	cards := slices.Concat(ranked, r.Catalog.Find(newest).Cards)
	r.expectCites(cards)

	var related []schemas.Ref
	seen := map[schemas.Ref]bool{}
	for i, card := range cards {
		if seen[card.Ref] {
			continue
		}
		seen[card.Ref] = true
		text := strings.ToLower(r.textOf(card.Ref))
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) }) {
			refs = append(refs, card.Ref)
		} else if i < len(ranked) {
			related = append(related, card.Ref)
		}
	}
	refs = append(refs, related...)
	return refs[:min(len(refs), query.Limit)]
}

// expectCites has the cites of many notes judged together, which is quicker than one by one.
func (r request) expectCites(cards []schemas.Card) {
	var cites []schemas.Cite
	for _, card := range cards {
		if card.Kind == schemas.KindTask {
			continue
		}
		if note, _ := r.Note(card.Kind, card.ID); note != nil {
			cites = append(cites, note.Cites...)
		}
	}
	r.Cites.Expect(cites)
}

// textOf is what the lists print of a record, and the files that it names.
func (r request) textOf(ref schemas.Ref) string {
	parts := []string{ref.ID}
	if ref.Kind == schemas.KindTask {
		if t, _ := r.Task(ref.ID); t != nil {
			parts = slices.Concat(parts, []string{t.Title, t.NextAction}, t.ScopePaths())
		}
	} else if note, _ := r.Note(ref.Kind, ref.ID); note != nil {
		parts = slices.Concat(parts, []string{note.Attempt, note.Text}, note.Paths)
		for _, c := range note.Cites {
			parts = append(parts, c.Ref, r.Cites.Locate(c).Now)
		}
	}
	return strings.Join(parts, "\n")
}
