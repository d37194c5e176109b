package knowledge

import (
	"slices"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
)

// corrections gives the rules that were saved with asRule, reach the paths, and still wait for the owner.
// They come as unreviewed notes do, so that a correction is not lost on the next agent.
func corrections(r Reader, paths []string, query string, room *budget.Budget) (shown []schemas.Entry, left int) {
	if r.Settings().HideCandidates {
		return nil, 0
	}
	var waiting []*schemas.Item
	for _, item := range r.Contract().Items {
		if isCorrection(item) {
			waiting = append(waiting, item)
		}
	}
	if len(waiting) == 0 {
		return nil, 0
	}
	places := scope.Places(r, paths)
	matching := relevant(r, schemas.Query{Text: query, Kinds: []schemas.Kind{schemas.KindRule}, Statuses: []string{string(schemas.Proposed)}})
	for _, item := range waiting {
		matches := slices.ContainsFunc(matching, func(card schemas.Card) bool { return card.ID == item.ID })
		if !matches && !scope.Reaches(item.Paths, places...) && (len(paths) > 0 || query != "") {
			continue
		}
		entry := shorten(correctionEntry(item), query, longestText)
		if room.Take(entry) {
			shown = append(shown, entry)
		} else {
			left++
		}
	}
	return shown, left
}

// ScopedCorrections gives the first few of those whose own scope reaches the paths, without reading the whole contract.
func ScopedCorrections(r Reader, paths []string, limit int) (entries []schemas.Entry) {
	if r.Settings().HideCandidates {
		return nil
	}
	query := schemas.Query{Kinds: []schemas.Kind{schemas.KindRule}, Statuses: []string{string(schemas.Proposed)}, Places: scope.Places(r, paths), Limit: matchesConsidered}
	for _, card := range r.Find(query).Cards {
		if item := r.Item(card.ID); item != nil && isCorrection(item) && !scope.Global(item.Paths) && len(entries) < limit {
			entries = append(entries, shorten(correctionEntry(item), "", unaskedChars))
		}
	}
	return entries
}

func isCorrection(item *schemas.Item) bool {
	return item.Origin == schemas.OriginLearn && item.Standing == schemas.Proposed
}

func correctionEntry(item *schemas.Item) schemas.Entry {
	return schemas.Entry{
		ID: item.ID, Kind: string(schemas.KindRule), Text: item.Text, Status: schemas.Candidate, Freshness: schemas.Uncited,
		Paths: item.Paths, Remark: "proposed as a rule, and not in force",
	}
}
