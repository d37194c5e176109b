package policy

import (
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/schemas"
)

// ForStore makes the decisions whose results the store keeps in its index and its parsed contract.
type ForStore struct{}

// Replaces reports whether one note takes another out of the results.
func (ForStore) Replaces(newer, older schemas.Card) bool { return knowledge.Replaces(newer, older) }

// Unapproved gives an item whose file has no approval. It counts as edited if the last thing that Cairn wrote of it
// on this branch was an approval: writing a file anew is the commonest edit, and drops the approval with the rest.
func (ForStore) Unapproved(item *schemas.Item, last schemas.LastWrite, branch string) *schemas.Item {
	if last.Branch != branch || last.Item == nil || last.Item.Standing != schemas.Approved {
		return item
	}
	edited := *item
	edited.Approval = &schemas.Approval{Paths: last.Item.Approval.Paths, Digest: "none"}
	edited.Standing = schemas.Edited
	return &edited
}
