package review

import (
	"strings"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// withUnmatched tells the owner, before a verdict, which of a rule's paths match no file.
func withUnmatched(s *store.Snapshot, shown schemas.Waiting) schemas.Waiting {
	if shown.Kind != schemas.KindRule {
		return shown
	}
	if item := s.Contract().Item(shown.ID); item != nil {
		if unmatched := contract.Unmatched(s.Files, item); len(unmatched) > 0 {
			shown.Details = append(shown.Details, schemas.Detail{Label: "no file matches", Value: strings.Join(unmatched, ", ")})
		}
	}
	return shown
}

// withPresentScope is an item as its approval saves it: renamed paths have their new names, and those with no match are noted.
func withPresentScope(s *store.Snapshot, item *schemas.Item) *schemas.Item {
	approved := *item
	approved.Paths = contract.Scope(item)
	approved.Unmatched = contract.Unmatched(s.Files, item)
	return &approved
}
