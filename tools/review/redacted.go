package review

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/secrets"
)

// hiddenOnPage says why a rule or a check cannot be approved on the page, or gives nil.
// The page redacts, so the owner would put in force words, or let a command run, that they could not read.
func hiddenOnPage(w schemas.Waiting) *schemas.InputError {
	covered := slices.DeleteFunc(slices.Clone(w.Details), func(detail schemas.Detail) bool {
		return detail.Diff || strings.HasSuffix(detail.Label, "when approved")
	})
	if w.Kind != schemas.KindRule || secrets.Count(w.Text)+secrets.Count(covered) == 0 {
		return nil
	}
	return schemas.BadInput(w.Name(), "part of it is redacted here, and an approval would cover that part too",
		"read it whole with "+command("review", w.Name())+", or take that part out of "+w.Kind.Path(w.ID))
}

// OnPage gives a record with the verbs that the page may offer for it.
func OnPage(w schemas.Waiting) schemas.Waiting {
	if refusal := hiddenOnPage(w); refusal != nil && w.Offers(schemas.VerbApprove) {
		w.Obstacle = refusal.Cause + ". Fix: " + refusal.Fix
		w.Verbs = queue.Verbs(w)
	}
	return w
}
