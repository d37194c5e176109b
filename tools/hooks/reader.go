package hooks

import (
	"slices"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// allRules is the project as a delivery reads it. Its search also finds the rules that the catalog cannot.
type allRules struct{ *store.Facts }

func (r allRules) Find(query schemas.Query) schemas.Found {
	found := r.Facts.Find(query)
	if len(query.Places) == 0 || !slices.Equal(query.Kinds, []schemas.Kind{schemas.KindRule}) {
		return found
	}
	for _, item := range r.RulesBeyondCatalog() {
		if scope.Reaches(item.Paths, query.Places...) {
			found.Cards = append(found.Cards, schemas.Card{Ref: schemas.Ref{Kind: schemas.KindRule, ID: item.ID}})
		}
	}
	return found
}
