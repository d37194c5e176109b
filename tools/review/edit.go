package review

import (
	"cmp"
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

// Rewording is a new text for a record as it was shown. An empty Attempt leaves a dead end's as it is.
type Rewording struct {
	Ref           schemas.Ref
	ShownDigest   string
	Text, Attempt string
}

// Reworded is what came of a Rewording.
type Reworded struct {
	Changed bool
	// Redacted counts the secrets that were left out.
	Redacted int
	// Digest is of the record as it was saved, so that a verdict can follow with no second look.
	Digest string
}

// Edit is Reword for the text alone.
func Edit(ctx context.Context, p *store.Project, ref schemas.Ref, shownDigest, text string) error {
	_, err := Reword(ctx, p, Rewording{Ref: ref, ShownDigest: shownDigest, Text: text})
	return err
}

// Reword replaces the text of a note, a dead end or a rule. An earlier approval does not cover the new text.
func Reword(ctx context.Context, p *store.Project, in Rewording) (out Reworded, err error) {
	limit := schemas.MaxNoteBytes
	if in.Ref.Kind == schemas.KindRule {
		limit = schemas.MaxItemBytes
	}
	in.Text = strings.TrimSpace(string(disk.Text([]byte(in.Text))))
	in.Attempt = strings.TrimSpace(string(disk.Text([]byte(in.Attempt))))
	switch {
	case in.Text == "":
		return out, schemas.BadInput("text", "it is empty", "write the new text, or reject the record")
	case len(in.Text)+len(in.Attempt) > limit:
		return out, schemas.BadInput("text", fmt.Sprintf("it is past the limit of %d KiB", limit>>10), "say it more briefly")
	}
	text, inText := secrets.Redact(in.Text)
	attempt, inAttempt := secrets.Redact(in.Attempt)
	out.Redacted = inText + inAttempt
	err = p.Write(ctx, func(tx *store.Tx) error {
		b, err := loadShown(tx.Snapshot, in.Ref, in.ShownDigest)
		switch {
		case err != nil:
			return err
		case b.Status == schemas.Superseded:
			return schemas.BadInput("id", in.Ref.Name()+" is superseded, so no agent would see the new text", "edit what replaced it")
		case !slices.Contains(queue.Verbs(b.Waiting), schemas.VerbEdit):
			return schemas.BadInput("id", in.Ref.Name()+" has no text to edit", "name a note, a dead end or a rule")
		case attempt != "" && in.Ref.Kind != schemas.KindDeadend:
			return schemas.BadInput("attempt", "only a dead end has one", "leave it out")
		}
		attempt = cmp.Or(attempt, b.Attempt)
		out.Changed = text != b.Text || attempt != b.Attempt
		if strings.Contains(in.Text+in.Attempt, secrets.Marker) { // The editor showed markers, and they now take the place of what they hid.
			out.Redacted += secrets.Count(b.Text) + secrets.Count(b.Attempt)
		}
		if out.Changed {
			b, err = saveWording(tx, b, text, attempt)
		}
		out.Digest = b.Digest
		return err
	})
	return out, err
}

func saveWording(tx *store.Tx, b subject, text, attempt string) (saved subject, err error) {
	if b.item != nil {
		item := *b.item
		item.Text = text
		item.Derive()
		err = tx.SaveItem(&item)
	} else {
		note := *b.note
		note.Text, note.Attempt = text, attempt
		if note.Status == schemas.Verified {
			note.Status, note.Approval = schemas.Candidate, nil
		}
		err = tx.SaveNote(&note)
	}
	if err != nil {
		return saved, err
	}
	return load(tx.Snapshot, b.Ref)
}
