package review

import (
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/record"
)

// recentRevisions is how far back an approved version is looked for.
const recentRevisions = 20

// lastApproved gives a rule as it stood at its last verdict, or nil if history does not have that, as in a fresh clone.
func lastApproved(s *store.Snapshot, ref schemas.Ref) *schemas.Item {
	revisions, _ := s.History.Revisions(ref, recentRevisions)
	for _, listed := range slices.Backward(revisions) {
		revision, err := s.History.Revision(ref, listed.Number)
		if err != nil || revision.Deleted {
			continue
		}
		if item, _ := record.ParseItem(ref.ID, revision.Content); item != nil && item.Approval != nil && item.Standing != schemas.Edited {
			return item
		}
	}
	return nil
}
