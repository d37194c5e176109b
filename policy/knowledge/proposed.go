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
		if item.Origin == schemas.OriginLearn && item.Standing == schemas.Proposed {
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
		entry := shorten(schemas.Entry{
			ID: item.ID, Kind: string(schemas.KindRule), Text: item.Text, Status: schemas.Candidate, Freshness: schemas.Uncited,
			Paths: item.Paths, Remark: "proposed as a rule, and not in force",
		}, query, longestText)
		if room.Take(entry) {
			shown = append(shown, entry)
		} else {
			left++
		}
	}
	return shown, left
}
