package review

import (
	"context"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

// KeepDraft stores what the owner has typed into a field so far. An empty text ends that draft.
func KeepDraft(ctx context.Context, p *store.Project, draft schemas.Draft) error {
	draft.Text, _ = secrets.Redact(draft.Text)
	replaced := func(other schemas.Draft) bool {
		return other.Queued == draft.Queued && other.Field == draft.Field
	}
	if draft.Text == "" && !slices.ContainsFunc(p.Snapshot().Drafts(), replaced) {
		return nil
	}
	return p.Write(ctx, func(tx *store.Tx) error {
		drafts := slices.DeleteFunc(tx.Drafts(), replaced)
		if draft.Text != "" {
			drafts = append(drafts, draft)
		}
		return tx.SaveDrafts(drafts)
	})
}
