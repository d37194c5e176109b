package knowledge

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// unaskedChars is the most of a text that comes unasked.
const unaskedChars = 600

// Scoped gives the cards of the best notes of a kind whose scope reaches the paths, and counts them all.
func Scoped(r Reader, kind schemas.Kind, paths []string, limit int) schemas.Found {
	query, _ := within(r, schemas.Query{Kinds: []schemas.Kind{kind}, Statuses: shownStatuses(r), Siblings: true, Limit: limit}, paths)
	return r.Find(query)
}

// Matches gives the cards of the notes and dead ends that best match a text, with how many of its words each has.
func Matches(r Reader, text string, limit int) []schemas.Card {
	query := schemas.Query{Text: text, Words: subject(text), Kinds: slices.Clone(noteKinds), Statuses: shownStatuses(r), Siblings: true, Limit: limit}
	return r.Find(query).Cards
}

// Unasked judges the note of a card, and cuts its text to at most so many characters.
func Unasked(r Reader, card schemas.Card, chars int) (entry schemas.Entry, shown bool) {
	l, shown := listingOf(r, card)
	if !shown {
		return entry, false
	}
	entry, _ = l.judged(r)
	return shorten(entry, "", min(chars, unaskedChars)), true
}

// The bar that a prompt's words alone must clear.
const (
	clearWords = 3
	clearShare = 0.5
	clearLead  = 1.15
	// With so many shared words, half that share is enough. With nearly all, the note needs no lead.
	manyWords = 6
	nearlyAll = 0.8
)

// ClearMatch gives the one note that a prompt is plainly about, if there is one. Most prompts have none, so the bar is high:
// the note must have several of the prompt's words, a good share of them, and a lead over the next best.
func ClearMatch(r Reader, prompt string) (schemas.Card, bool) {
	asked := len(subject(prompt))
	if asked < clearWords {
		return schemas.Card{}, false
	}
	cards := Matches(r, prompt, 2)
	if len(cards) == 0 {
		return schemas.Card{}, false
	}
	best := cards[0]
	leads := len(cards) == 1 || best.Score >= clearLead*cards[1].Score
	share := float64(best.Shared) / float64(asked)
	enough := share >= clearShare || best.Shared >= manyWords && share >= clearShare/2
	return best, best.Shared >= clearWords && (leads && enough || share > nearlyAll)
}
