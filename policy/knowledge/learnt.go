package knowledge

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// mostLearnt is far more than one task gathers.
const mostLearnt = 1000

// LearntIn gives this worktree's notes and dead ends of a task that still stand, the oldest first.
func LearntIn(r Reader, t *schemas.Task) []*schemas.Note {
	query := schemas.Query{Kinds: noteKinds, Statuses: []string{schemas.Verified, schemas.Candidate}, Task: t.ID, Limit: mostLearnt}
	var notes []*schemas.Note
	for _, card := range r.Find(query).Cards {
		note := r.NoteOf(card)
		if note != nil && note.Task == t.ID && slices.Contains(query.Statuses, note.OwnStatus()) {
			notes = append(notes, note)
		}
	}
	slices.SortStableFunc(notes, func(a, b *schemas.Note) int { return a.CreatedAt.Compare(b.CreatedAt) })
	return notes
}
