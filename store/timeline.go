package store

import (
	"cmp"
	"context"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/history"
	"github.com/cairn/cairn/store/record"
)

type authorKey struct{}

// WithAuthor names who makes the writes of a call, for history.
func WithAuthor(ctx context.Context, author string) context.Context {
	return context.WithValue(ctx, authorKey{}, author)
}

func authorOf(ctx context.Context) string {
	author, _ := ctx.Value(authorKey{}).(string)
	return author
}

// SaveTaskAfterRemoval is SaveTask for a call that first took things out, which left between.
// History notes what was then set again, so that its old text counts as removed and not as replaced.
func (tx *Tx) SaveTaskAfterRemoval(task, between *schemas.Task) error {
	if between == nil {
		return tx.SaveTask(task)
	}
	before, readErr := tx.Raw(schemas.Ref{Kind: schemas.KindTask, ID: task.ID})
	emptied, betweenErr := record.EncodeTask(between)
	after, afterErr := record.EncodeTask(task)
	if err := cmp.Or(readErr, betweenErr, afterErr); err != nil {
		return err
	}
	tx.renewed = history.Renewed(before, emptied, after)
	defer func() { tx.renewed = nil }()
	return tx.SaveTask(task)
}

// Timeline lists at most limit of a record's latest revisions, oldest first, each with its Edits.
func (v *History) Timeline(ref schemas.Ref, limit int) ([]schemas.Revision, error) {
	var revisions []schemas.Revision
	err := v.p.walkHistory(ref, func(revision schemas.Revision) {
		if len(revisions) > limit { // One more is kept, to compare the first with.
			revisions[0], revisions = schemas.Revision{}, revisions[1:]
		}
		revisions = append(revisions, revision)
	})
	history.AddEdits(revisions)
	return revisions[max(len(revisions)-limit, 0):], err
}
