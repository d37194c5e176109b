package page

import (
	"slices"

	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/tools/review"
)

type waitingView struct {
	Groups []choice
	Cards  []card
	Pager  pager
	// Selectable says that some card can take a verdict in bulk.
	Selectable bool
}

// The groups of the queue, as they are named in the address.
const (
	groupDecisions = iota
	groupTransfers
	groupRules
	groupStale
	groupNotes
	groupDeadends
)

var (
	groupNames  = []string{"decisions", "transfers", "rules", "stale", "notes", "deadends"}
	groupLabels = []string{"Decisions", "Transfers", "Rules", "Stale", "Notes", "Dead ends"}
)

func groupOf(place schemas.Queued) int {
	switch {
	case place.Why == schemas.WaitDecision:
		return groupDecisions
	case place.Why == schemas.WaitTransfer:
		return groupTransfers
	case place.Kind == schemas.KindRule:
		return groupRules
	case place.Why == schemas.WaitStale:
		return groupStale
	case place.Kind == schemas.KindNote:
		return groupNotes
	}
	return groupDeadends
}

func waiting(r request) (any, error) {
	only, err := r.oneOf("only", groupNames...)
	if err != nil {
		return nil, err
	}
	r.TrustWatcher()
	places := queue.Pending(r.Facts())
	counts := make([]int, len(groupNames))
	for _, place := range places {
		counts[groupOf(place)]++
	}
	v := &waitingView{Groups: []choice{r.choice("only", "", "All", len(places))}}
	for group, name := range groupNames {
		if counts[group] > 0 || name == only {
			v.Groups = append(v.Groups, r.choice("only", name, groupLabels[group], counts[group]))
		}
	}
	if only != "" {
		places = slices.DeleteFunc(places, func(place schemas.Queued) bool { return groupNames[groupOf(place)] != only })
	}
	places, v.Pager = pageOf(r, places)
	v.Cards = cardsOf(review.ShowAll(r.Snapshot, places))
	v.Selectable = slices.ContainsFunc(v.Cards, func(c card) bool { return c.Decision == "" })
	return v, nil
}
