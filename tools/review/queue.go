// Package review holds what only a person does: verdicts on notes, rules and
// transfers, and answers to decisions. The terminal, the review page and
// elicitation all come here. Each action names the digest of what the person
// was shown, and is refused if the record has changed since.
package review

import (
	"slices"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

var noteKinds = []schemas.Kind{schemas.KindNote, schemas.KindDeadend}

// Pending lists all that waits for the owner, most pressing first. Once warm it opens no
// note's file, so count and page this list, and give one page to ShowAll.
func Pending(s *store.Snapshot) []schemas.Queued {
	var queue []schemas.Queued
	add := func(kind schemas.Kind, id, why string) {
		if why != "" {
			queue = append(queue, schemas.Queued{Ref: schemas.Ref{Kind: kind, ID: id}, Why: why})
		}
	}
	for _, t := range s.Catalog.ActiveTasks() {
		open, _ := task.Decisions(s.Facts(), t)
		for _, decision := range open {
			queue = append(queue, schemas.Queued{Ref: schemas.Ref{Kind: schemas.KindTask, ID: t.ID}, Decision: decision.ID, Why: schemas.WaitDecision})
		}
		add(schemas.KindTask, t.ID, transferWait(t))
	}
	pinned := pinnedRules(s)
	for _, item := range s.Contract().Items {
		add(schemas.KindRule, item.ID, ruleWait(s, item, func() bool { _, found := pinned[item.ID]; return found }))
	}
	for _, id := range deletedRules(s, pinned) {
		add(schemas.KindRule, id, schemas.WaitDeleted)
	}
	order := []string{schemas.WaitDecision, schemas.WaitTransfer, schemas.WaitEdited, schemas.WaitDrifted, schemas.WaitDeleted, schemas.WaitProposed}
	slices.SortStableFunc(queue, func(a, b schemas.Queued) int { return slices.Index(order, a.Why) - slices.Index(order, b.Why) })

	for _, ref := range s.Cites.StaleNotes() {
		add(ref.Kind, ref.ID, schemas.WaitStale)
	}
	for _, kind := range noteKinds {
		ids := s.Catalog.Listed(kind, schemas.Candidate)
		queue = slices.Grow(queue, len(ids))
		for _, id := range ids {
			add(kind, id, schemas.WaitCandidate)
		}
	}
	return queue
}

// ShowAll shows some places of the queue, and leaves out those whose record has gone or broken since.
func ShowAll(s *store.Snapshot, places []schemas.Queued) []schemas.Waiting {
	shown := make([]schemas.Waiting, 0, len(places))
	for _, place := range places {
		if waiting, err := ShowQueued(s, place); err == nil {
			shown = append(shown, waiting)
		}
	}
	return shown
}

func transferWait(t *schemas.Task) string {
	if t.IsActive() && t.Transfer != nil && t.Transfer.Status == schemas.TransferPending {
		return schemas.WaitTransfer
	}
	return ""
}

func ruleWait(s *store.Snapshot, item *schemas.Item, pinned func() bool) string {
	switch {
	case item.Standing == schemas.Edited, item.Approval == nil && pinned():
		return schemas.WaitEdited
	case item.Standing == schemas.Proposed:
		return schemas.WaitProposed
	case item.Standing == schemas.Approved && len(contract.RuleOf(s.Facts(), item).Drifted) > 0:
		return schemas.WaitDrifted
	}
	return ""
}

func noteWait(s *store.Snapshot, note *schemas.Note) string {
	switch status := note.OwnStatus(); {
	case status == schemas.Candidate:
		return schemas.WaitCandidate
	case status == schemas.Verified && slices.ContainsFunc(note.Cites, func(c schemas.Cite) bool { return !s.Cites.Locate(c).Fresh }):
		return schemas.WaitStale
	}
	return ""
}

// pinnedRules are the items that active tasks work under.
func pinnedRules(s *store.Snapshot) map[string]schemas.RulePin {
	pins := map[string]schemas.RulePin{}
	for _, t := range s.Catalog.ActiveTasks() {
		for _, pin := range t.Rules {
			pins[pin.ID] = pin
		}
	}
	return pins
}

func deletedRules(s *store.Snapshot, pinned map[string]schemas.RulePin) []string {
	var ids []string
	for id := range pinned {
		if s.Contract().Item(id) == nil && brokenRule(s, id) == nil {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}

func brokenRule(s *store.Snapshot, id string) *schemas.Problem {
	for _, broken := range s.Contract().Broken {
		if broken.ID == id {
			return &broken.Problem
		}
	}
	return nil
}
