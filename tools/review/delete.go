package review

import (
	"context"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Delete erases a note or a dead end for good: its file, its history, its words in the index and its id in other records.
func Delete(ctx context.Context, p *store.Project, ref schemas.Ref, shownDigest string) error {
	return onNote(ctx, p, ref, shownDigest, func(tx *store.Tx, _ subject) error {
		if err := tx.Delete(ref); err != nil {
			return err
		}
		return erase(tx, ref)
	})
}

// FindInHistory gives the named record if its file is gone while history still has it.
func FindInHistory(s *store.Snapshot, name string, kind schemas.Kind) (schemas.Ref, bool) {
	found := schemas.ParseName(name).Among(s.History.Knows, kind)
	if len(found) == 0 {
		return schemas.Ref{}, false
	}
	return found[0], onlyInHistory(s, found[0])
}

// onlyInHistory reports whether a record's file is gone while history still has it.
func onlyInHistory(s *store.Snapshot, ref schemas.Ref) bool {
	if data, err := s.Raw(ref); data != nil || err != nil {
		return false
	}
	revisions, _ := s.History.Revisions(ref, 1)
	return len(revisions) > 0
}

// Forget erases a note that is only in history.
func Forget(ctx context.Context, p *store.Project, ref schemas.Ref) error {
	return p.Write(ctx, func(tx *store.Tx) error {
		if !onlyInHistory(tx.Snapshot, ref) {
			return changed(ref)
		}
		return erase(tx, ref)
	})
}

func erase(tx *store.Tx, ref schemas.Ref) error {
	if err := dropMentions(tx, ref); err != nil {
		return err
	}
	if err := tx.Forget(ref); err != nil {
		return err
	}
	return tx.Project().RebuildIndex() // Until it is written anew, the saved index holds the words of a deleted record.
}

// dropMentions takes a note's id, which is made of its first words, out of the records that name it.
func dropMentions(tx *store.Tx, ref schemas.Ref) error {
	for _, card := range tx.Catalog.Successors(ref.ID) {
		stored, _ := tx.Note(card.Kind, card.ID)
		if stored == nil {
			continue
		}
		note := *stored
		note.Supersedes = slices.DeleteFunc(slices.Clone(note.Supersedes), func(id string) bool { return id == ref.ID })
		if stored.Approval != nil && stored.Approval.Digest == stored.ContentDigest() {
			// What the note says is as it was approved.
			note.Approval = new(*stored.Approval)
			note.Approval.Digest = note.ContentDigest()
		}
		if err := tx.SaveNote(&note); err != nil {
			return err
		}
	}
	for _, promoted := range tx.Contract().Items {
		if promoted.Origin != ref.Name() {
			continue
		}
		rule := *promoted
		rule.Origin = ""
		if err := tx.SaveItem(&rule); err != nil {
			return err
		}
	}
	return nil
}
