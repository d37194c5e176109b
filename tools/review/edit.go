package review

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/secrets"
)

// Edit replaces the text of a note, a dead end or a rule. An earlier approval does not cover the new text.
func Edit(ctx context.Context, p *store.Project, ref schemas.Ref, shownDigest, text string) error {
	limit := schemas.MaxNoteBytes
	if ref.Kind == schemas.KindRule {
		limit = schemas.MaxItemBytes
	}
	text = strings.TrimSpace(string(disk.Text([]byte(text))))
	switch {
	case text == "":
		return schemas.BadInput("text", "it is empty", "write the new text, or reject the record")
	case len(text) > limit:
		return schemas.BadInput("text", fmt.Sprintf("it is past the limit of %d KiB", limit>>10), "say it more briefly")
	}
	text, _ = secrets.Redact(text)
	return p.Write(ctx, func(tx *store.Tx) error {
		b, err := loadShown(tx.Snapshot, ref, shownDigest)
		switch {
		case err != nil:
			return err
		case !slices.Contains(queue.Verbs(b.Waiting), schemas.VerbEdit):
			return schemas.BadInput("id", ref.Name()+" has no text to edit", "name a note, a dead end or a rule")
		case text == b.Text:
			return nil
		case b.item != nil:
			item := *b.item
			item.Text = text
			item.Derive()
			return tx.SaveItem(&item)
		}
		note := *b.note
		note.Text = text
		if note.Status == schemas.Verified {
			note.Status, note.Approval = schemas.Candidate, nil
		}
		return tx.SaveNote(&note)
	})
}
