package knowledge

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// Replaces reports whether one note takes another out of the results. Both have
// their own file's status. Only a person's word overrules a person's word, and
// two notes that name each other both stay.
func Replaces(newer, older schemas.Card) bool {
	switch {
	case newer.Status == schemas.Rejected || !slices.Contains(newer.Supersedes, older.ID):
		return false
	case newer.Status == schemas.Verified && older.Status == schemas.Candidate:
		return true
	default:
		return !slices.Contains(older.Supersedes, newer.ID) && (newer.Status == schemas.Verified || older.Status == schemas.Candidate)
	}
}
