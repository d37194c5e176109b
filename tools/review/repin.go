package review

import (
	"context"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// ShowWithCites shows a note as it would be with these cites in place of its own.
func ShowWithCites(s *store.Snapshot, ref schemas.Ref, refs []string) (schemas.Waiting, error) {
	b, err := loadWithCites(s, ref, refs)
	return b.shown(s), err
}

func loadWithCites(s *store.Snapshot, ref schemas.Ref, refs []string) (subject, error) {
	if err := requireNote(ref); err != nil {
		return subject{}, err
	}
	b, err := loadNote(s, ref)
	if err != nil || len(refs) == 0 {
		return b, err
	}
	note := *b.note
	note.Cites = nil
	for _, place := range refs {
		pin, err := s.Cites.Pin(place)
		if err != nil {
			return subject{}, err
		}
		if !slices.Contains(note.Cites, pin) {
			note.Cites = append(note.Cites, pin)
		}
	}
	return noteSubject(s, &note), nil
}

// Repin binds a note to the text that Show gave or, with refs, that ShowWithCites gave. Its status
// stays. A verified note takes this person's approval, since they now vouch for it.
func Repin(ctx context.Context, p *store.Project, ref schemas.Ref, shownDigest string, refs []string, by, via string) error {
	return p.Write(ctx, func(tx *store.Tx) error {
		b, err := loadWithCites(tx.Snapshot, ref, refs)
		switch {
		case err != nil:
			return err
		case b.Digest != shownDigest:
			return changed(ref)
		case b.Obstacle != "":
			return b.approvable()
		case len(b.pins) == 0:
			return schemas.BadInput("cite", ref.Name()+" cites nothing", "name what it rests on with --cite")
		case b.note.OwnStatus() == schemas.Verified:
			_, err = saveNoteVerdict(tx, b, true, newApproval(tx, by, via))
			return err
		}
		note := *b.note
		note.Cites = b.pins
		return tx.SaveNote(&note)
	})
}
