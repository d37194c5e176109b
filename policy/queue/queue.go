// Package queue decides what waits for the owner, in what order, and what they can do with each record.
package queue

import (
	"slices"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

// Reader is what the queue is made from.
type Reader interface {
	task.Reader
	contract.Reader
	contract.Matcher
	TasksThatAre(schemas.Lifecycle) []*schemas.Task
	Listed(kind schemas.Kind, status string) []string
	// StaleNotes lists the verified notes and dead ends that have a stale cite.
	StaleNotes() []schemas.Ref
}

// Pending lists all that waits for the owner, most pressing first. Once warm it opens no
// note's file, so count and page this list before any is shown.
func Pending(r Reader) []schemas.Queued {
	var queue []schemas.Queued
	add := func(kind schemas.Kind, id, why string) {
		if why != "" {
			queue = append(queue, schemas.Queued{Ref: schemas.Ref{Kind: kind, ID: id}, Why: why})
		}
	}
	for _, t := range r.TasksThatAre(schemas.Active) {
		open, _ := task.Decisions(r, t)
		for _, decision := range open {
			queue = append(queue, schemas.Queued{Ref: schemas.Ref{Kind: schemas.KindTask, ID: t.ID}, Decision: decision.ID, Why: schemas.WaitDecision})
		}
		add(schemas.KindTask, t.ID, TransferWait(t))
	}
	pinned := PinnedRules(r)
	for _, item := range r.Contract().Items {
		add(schemas.KindRule, item.ID, RuleWait(r, item, func() bool { return pinned[item.ID].ID != "" }))
	}
	for _, id := range deletedRules(r, pinned) {
		add(schemas.KindRule, id, schemas.WaitDeleted)
	}
	slices.SortStableFunc(queue, func(a, b schemas.Queued) int {
		return slices.Index(schemas.Waits, a.Why) - slices.Index(schemas.Waits, b.Why)
	})

	for _, ref := range r.StaleNotes() {
		add(ref.Kind, ref.ID, schemas.WaitStale)
	}
	for _, kind := range []schemas.Kind{schemas.KindNote, schemas.KindDeadend} {
		ids := r.Listed(kind, schemas.Candidate)
		queue = slices.Grow(queue, len(ids))
		for _, id := range ids {
			add(kind, id, schemas.WaitCandidate)
		}
	}
	return queue
}

// TransferWait says why a task waits for a yes or a no, or is "".
func TransferWait(t *schemas.Task) string {
	if t.IsActive() && t.Transfer != nil && t.Transfer.Status == schemas.TransferPending {
		return schemas.WaitTransfer
	}
	return ""
}

// RuleWait says why an item waits, or is "". Pinned tells whether an active task works under it.
func RuleWait(r Reader, item *schemas.Item, pinned func() bool) string {
	switch {
	case item.Standing == schemas.Edited, item.Approval == nil && pinned():
		return schemas.WaitEdited
	case item.Standing == schemas.Proposed:
		return schemas.WaitProposed
	case item.Standing == schemas.Approved && len(contract.RuleOf(r, item).Drifted) > 0:
		return schemas.WaitDrifted
	case len(contract.Lapsed(r, item)) > 0:
		return schemas.WaitLapsed
	}
	return ""
}

// NoteWait says why a note or a dead end waits, or is "".
func NoteWait(r Reader, note *schemas.Note) string {
	switch status := note.OwnStatus(); {
	case status == schemas.Candidate:
		return schemas.WaitCandidate
	case status == schemas.Verified && slices.ContainsFunc(note.Cites, func(c schemas.Cite) bool { return !r.Locate(c).Fresh }):
		return schemas.WaitStale
	}
	return ""
}

// PinnedRules are the items that active tasks work under.
func PinnedRules(r Reader) map[string]schemas.RulePin {
	pins := map[string]schemas.RulePin{}
	for _, t := range r.TasksThatAre(schemas.Active) {
		for _, pin := range t.Rules {
			pins[pin.ID] = pin
		}
	}
	return pins
}

func deletedRules(r Reader, pinned map[string]schemas.RulePin) []string {
	var ids []string
	for id := range pinned {
		if r.Contract().Item(id) == nil && r.Contract().Problem(id) == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

// ForVerdict is the part of the queue that a yes or a no can settle. A decision needs an answer.
func ForVerdict(r Reader) []schemas.Queued {
	return slices.DeleteFunc(Pending(r), func(place schemas.Queued) bool { return place.Decision != "" })
}
