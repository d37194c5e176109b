// Package knowledge decides which notes and dead ends an agent is shown, in what order, and with what warnings.
package knowledge

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Reader is the catalog, and the records and files behind it.
type Reader interface {
	contract.Reader
	Settings() schemas.Settings
	Item(id string) *schemas.Item
	Task(id string) (*schemas.Task, *schemas.Problem)
	Find(schemas.Query) schemas.Found
	Card(schemas.Ref) (schemas.Card, bool)
	Successors(id string) []schemas.Card
	NoteOf(schemas.Card) *schemas.Note
	MovedCites(into []string) []schemas.MovedCite
	Now() time.Time
	Includes(schemas.GitState) bool
	Committed(schemas.Ref) bool
	Git() schemas.GitState
}

var noteKinds = []schemas.Kind{schemas.KindNote, schemas.KindDeadend}

// shownStatuses are those of the notes that an agent may see.
func shownStatuses(r Reader) []string {
	if r.Settings().HideCandidates {
		return []string{schemas.Verified}
	}
	return []string{schemas.Verified, schemas.Candidate}
}

// A listing is a note that may be shown.
type listing struct {
	schemas.Card
	note *schemas.Note
}

// listingOf checks a card against its file, which may have changed since the index saw it.
func listingOf(r Reader, card schemas.Card) (listing, bool) {
	note := r.NoteOf(card)
	if note == nil || card.Status == schemas.Superseded {
		return listing{}, false
	}
	card.Status = note.OwnStatus()
	card.Supersedes = note.SupersededIDs()
	if card.Worktree != "" && slices.ContainsFunc(r.Successors(card.ID), func(next schemas.Card) bool { return Replaces(next, card) }) {
		return listing{}, false
	}
	return listing{card, note}, slices.Contains(shownStatuses(r), card.Status)
}

// EntryOf is a note of this worktree as a reply shows it, whatever its status.
func EntryOf(r Reader, note *schemas.Note) schemas.Entry {
	card := schemas.Card{Ref: schemas.Ref{Kind: note.Kind, ID: note.ID}, Status: note.OwnStatus(), Supersedes: note.SupersededIDs()}
	if known, ok := r.Card(card.Ref); ok && known.Status == schemas.Superseded {
		card.Status = schemas.Superseded
	}
	entry, _ := listing{card, note}.judged(r)
	return entry
}

// judged gives the entry, and the notes that it is in dispute with.
func (l listing) judged(r Reader) (schemas.Entry, []schemas.Card) {
	entry := schemas.Entry{ID: l.ID, Kind: string(l.Kind), Text: TextOf(l.note), Status: l.Status, Freshness: schemas.Uncited, Branch: l.Branch}
	var reasons []string
	reverted := false
	for _, pin := range l.note.Cites {
		state := r.Locate(pin)
		entry.Cites = append(entry.Cites, cmp.Or(state.Now, state.Ref))
		entry.Freshness = schemas.Fresh
		reverted = reverted || state.Reverted
		if !state.Fresh {
			reasons = append(reasons, state.Ref+": "+state.Reason)
		}
	}
	if len(reasons) > 0 {
		entry.Freshness = schemas.Stale
		if l.Kind == schemas.KindDeadend {
			addRemark(&entry, "worth another try, since its code changed ("+plain.Some(reasons, 3)+")")
		} else {
			addRemark(&entry, "check it before use ("+plain.Some(reasons, 3)+")")
		}
	}
	if reverted && len(reasons) == 0 {
		addRemark(&entry, "the attempt was reverted, and the code is as it was before")
	}
	if l.Status == schemas.Verified && l.note.Approval.Via == schemas.ViaUnattended {
		addRemark(&entry, "approved unattended")
	}

	var later []schemas.Card
	if !l.Unchallenged {
		later = shownSuccessors(r, l.ID)
	}
	if l.Status == schemas.Superseded || l.Status == schemas.Rejected {
		if len(later) > 0 {
			addRemark(&entry, "replaced by "+names(later))
		}
		l.addProvenance(r, &entry)
		return entry, nil
	}
	earlier := shownPredecessors(r, l.Card)
	if len(later) > 0 {
		addRemark(&entry, "disputed by "+names(later)+", until a person reviews it")
	}
	if len(earlier) > 0 {
		addRemark(&entry, "disputed: it would replace "+names(earlier))
	}
	l.addProvenance(r, &entry)
	return entry, append(later, earlier...)
}

// shownSuccessors are the shown notes that supersede an id, directly or through notes that were superseded in turn.
func shownSuccessors(r Reader, id string) []schemas.Card {
	var found []schemas.Card
	seen := map[string]bool{id: true}
	for line, next := []string{id}, 0; next < len(line); next++ {
		for _, card := range r.Successors(line[next]) {
			if seen[card.ID] {
				continue
			}
			if card.Status == schemas.Superseded {
				seen[card.ID] = true
				line = append(line, card.ID)
			} else if slices.Contains(shownStatuses(r), card.Status) {
				found = append(found, card)
			}
		}
	}
	return found
}

// shownPredecessors are the notes that a note supersedes, directly or not, and that are shown all the same.
func shownPredecessors(r Reader, card schemas.Card) []schemas.Card {
	var found []schemas.Card
	seen := map[string]bool{card.ID: true}
	for pending := slices.Clone(card.Supersedes); len(pending) > 0; pending = pending[1:] {
		if seen[pending[0]] {
			continue
		}
		seen[pending[0]] = true
		switch older, known := NoteCard(r, pending[0]); {
		case !known, older.Worktree != "" && card.Worktree == "" && Replaces(card, older):
		case older.Status == schemas.Superseded:
			pending = append(pending, older.Supersedes...)
		case slices.Contains(shownStatuses(r), older.Status):
			found = append(found, older)
		}
	}
	return found
}

// NoteCard finds the note or dead end that has an id.
func NoteCard(r Reader, id string) (schemas.Card, bool) {
	for _, kind := range noteKinds {
		if card, known := r.Card(schemas.Ref{Kind: kind, ID: id}); known {
			return card, true
		}
	}
	return schemas.Card{}, false
}

func names(cards []schemas.Card) string {
	ids := make([]string, len(cards))
	for i, card := range cards {
		ids[i] = card.ID
	}
	return plain.Some(ids, 3)
}

func addRemark(entry *schemas.Entry, remark string) {
	if entry.Remark != "" {
		entry.Remark += "; "
	}
	entry.Remark += remark
}

// TextOf is a note's statement, or all that a dead end records.
func TextOf(note *schemas.Note) string {
	if note.Attempt == "" && note.Error == "" && note.RetryWhen == "" {
		return note.Text
	}
	return labelled("Tried", note.Attempt, "Failed because", note.Text, "Retry when", note.RetryWhen, "Error", note.Error)
}

// labelled puts each value that is not empty on a line, after the label that precedes it.
func labelled(pairs ...string) string {
	var lines []string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			lines = append(lines, pair[0]+": "+pair[1])
		}
	}
	return strings.Join(lines, "\n")
}
