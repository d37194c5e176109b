package knowledge

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Whole gives records whatever their status; mostly there is one. It
// cuts them only to fit the room, and then gives the room that they need.
func Whole(r Reader, refs []schemas.Ref, room int) (entries []schemas.Entry, needed int, err error) {
	for _, ref := range refs {
		card, known := r.Card(ref)
		if !known {
			continue
		}
		if r.Settings().HideCandidates && Unreviewed(card) {
			return nil, 0, schemas.BadInput("id", "no person has reviewed it, and this project hides such records", "ask the owner to review it")
		}
		if entry, ok := wholeEntry(r, card); ok {
			entries = append(entries, entry)
			needed += budget.Cost(entry)
		}
	}
	if needed <= room {
		return entries, 0, nil
	}
	return fitAll(entries, "", room), needed, nil
}

// Unreviewed reports whether a record is one that the setting hideCandidates keeps from agents.
func Unreviewed(card schemas.Card) bool {
	return slices.Contains([]string{schemas.Candidate, string(schemas.Proposed), string(schemas.Edited)}, card.Status)
}

func wholeEntry(r Reader, card schemas.Card) (schemas.Entry, bool) {
	switch card.Kind {
	case schemas.KindTask:
		if task, _ := r.Task(card.ID); task != nil {
			entry := taskEntry(task)
			public := *task
			public.Seen, public.Rules = nil, nil
			record, _ := plain.Marshal(public) // A task holds only what JSON can.
			entry.Text = string(record)
			return entry, true
		}
	case schemas.KindRule:
		if item := r.Item(card.ID); item != nil {
			entry := itemEntry(r, item)
			entry.Text = strings.TrimSpace(entry.Text + "\n" + labelled("Runs", strings.Join(item.Run, " ")))
			return entry, true
		}
	default:
		if note := r.NoteOf(card); note != nil {
			if card.Status != schemas.Superseded {
				card.Status = note.OwnStatus()
			}
			entry, _ := listing{card, note}.judged(r)
			entry.Paths = note.Paths
			if note.Task != "" {
				addRemark(&entry, fmt.Sprintf("from task %s, revision %d", note.Task, note.Revision))
				if source, _ := r.Task(note.Task); source == nil || source.Revision < note.Revision {
					entry.Remark += ", which is not in this worktree"
				}
			}
			return entry, true
		}
	}
	return schemas.Entry{}, false
}
