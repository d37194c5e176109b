package queue

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// Verbs gives what the owner is offered for a record, wherever it is shown.
func Verbs(w schemas.Waiting) []string {
	verbs := []string{}
	offer := func(verb string, applies bool) {
		if applies {
			verbs = append(verbs, verb)
		}
	}
	if w.Decision != "" {
		offer(schemas.VerbAnswer, true)
		return verbs
	}
	if w.Status == schemas.Superseded { // Agents get what replaced it, so only bringing it back would show.
		offer(schemas.VerbApprove, w.Obstacle == "")
		offer(schemas.VerbDelete, true)
		return verbs
	}
	waits := w.Why != ""
	isTask := w.Kind == schemas.KindTask
	isNote := w.Kind == schemas.KindNote || w.Kind == schemas.KindDeadend
	approved := w.Status == schemas.Verified || w.Status == string(schemas.Approved)
	rejected := w.Status == schemas.Rejected || w.Status == string(schemas.Deprecated)

	offer(schemas.VerbApprove, w.Obstacle == "" && (waits || !approved))
	offer(schemas.VerbReject, waits || !rejected && !isTask)
	offer(schemas.VerbEdit, !isTask && w.Why != schemas.WaitDeleted)
	offer(schemas.VerbPromote, isNote && w.Obstacle == "" && !rejected)
	offer(schemas.VerbDelete, isNote)
	return verbs
}

// OffersNewCites reports whether the owner is asked where a note's cited text has gone.
func OffersNewCites(w schemas.Waiting) bool {
	stale := slices.ContainsFunc(w.Cites, func(c schemas.ShownCite) bool { return !c.Fresh })
	return stale && w.Kind != schemas.KindRule && w.Offers(schemas.VerbEdit)
}
