package store

import (
	"context"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/history"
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
