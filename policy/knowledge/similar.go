package knowledge

import (
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/terms"
)

const (
	maxSimilar   = 3
	similarChars = 240
)

// Similar gives the near copies of a record that is being saved, but not those that it supersedes.
func Similar(r Reader, ref schemas.Ref, text string, supersedes []string) []schemas.Entry {
	query := schemas.Query{Text: text, Rare: true, Kinds: []schemas.Kind{ref.Kind}, Statuses: recalledStatuses(r), Limit: maxSimilar + 2 + len(supersedes)}
	words := terms.Meaning(text)
	query.Words = words
	var similar []schemas.Entry
	for _, card := range r.Find(query).Cards {
		if len(similar) == maxSimilar {
			break
		}
		if card.Ref == ref || slices.Contains(supersedes, card.ID) || !fairPart(card.Shared, len(words)) || !alike(words, terms.Meaning(wordsOf(r, card))) {
			continue
		}
		if entry, _, shown := entryFor(r, card); shown {
			similar = append(similar, shorten(entry, "", similarChars))
		}
	}
	return similar
}

func wordsOf(r Reader, card schemas.Card) string {
	if card.Kind == schemas.KindRule {
		if item := r.Item(card.ID); item != nil {
			return item.Text
		}
	} else if note := r.NoteOf(card); note != nil {
		return note.Attempt + "\n" + note.Text
	}
	return ""
}

// alike holds when most of the shorter text is in the longer, and is a fair part of it.
func alike(a, b terms.Set) bool {
	shared := a.Shared(b)
	fewer := min(len(a), len(b))
	more := max(len(a), len(b))
	return shared >= min(2, more) && 10*shared >= 6*fewer && fairPart(shared, more)
}

func fairPart(shared, words int) bool { return 10*shared >= 3*words }
