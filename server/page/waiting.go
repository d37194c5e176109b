package page

import (
	"cmp"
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
	// Saving says that a verdict is on its way, and so the queue is not empty yet.
	Saving bool
	// Since is the queue's stamp when the view was opened. Arrived links to a fresh one, if more has come since.
	Since   int64
	Arrived *choice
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
	stamps, now := r.arrivals.note(places)
	places = slices.DeleteFunc(places, func(place schemas.Queued) bool { return slices.Contains(r.screen.leaving, bare(place)) })
	counts := make([]int, len(groupNames))
	for _, place := range places {
		counts[groupOf(place)]++
	}
	v := &waitingView{Since: cmp.Or(r.screen.since, now), Groups: []choice{r.choice("only", "", "All", len(places))}}
	for group, name := range groupNames {
		if counts[group] > 0 || name == only {
			v.Groups = append(v.Groups, r.choice("only", name, groupLabels[group], counts[group]))
		}
	}
	if only != "" {
		places = slices.DeleteFunc(places, func(place schemas.Queued) bool { return groupNames[groupOf(place)] != only })
	}

	// Newcomers go last, whatever their rank, so that none takes the place of a card that the owner is about to settle.
	lateness := func(place schemas.Queued) int64 { return max(stamps[bare(place)]-v.Since, 0) }
	slices.SortStableFunc(places, func(a, b schemas.Queued) int { return cmp.Compare(lateness(a), lateness(b)) })
	if first := slices.IndexFunc(places, func(place schemas.Queued) bool { return lateness(place) > 0 }); first >= 0 {
		v.Arrived = &choice{Label: "New", Href: r.with(fromName, ""), Count: len(places) - first}
	}
	v.Saving = slices.ContainsFunc(r.screen.leaving, func(place schemas.Queued) bool { return stamps[place] != 0 })
	places, v.Pager = r.keepingScreen(places)
	v.Cards = r.cardsOf(review.ShowAll(r.Snapshot, places)...)
	for i, c := range v.Cards {
		v.Cards[i].Late = lateness(c.Queued) > 0
		v.Cards[i].Left = stamps[bare(c.Queued)] == 0
	}
	v.Selectable = slices.ContainsFunc(v.Cards, func(c card) bool { return c.Decision == "" })
	return v, nil
}

// keepingScreen gives the cards that are on the screen, in their order, and fills the page from the rest of the queue.
func (r request) keepingScreen(queue []schemas.Queued) ([]schemas.Queued, pager) {
	total := len(queue)
	from := r.from(total)
	rest := slices.DeleteFunc(queue, func(place schemas.Queued) bool { return slices.Contains(r.screen.cards, bare(place)) })
	kept := total - len(rest)
	from = min(from, len(rest))
	added := rest[from:min(from+max(r.size-kept, 0), len(rest))]
	return slices.Concat(r.screen.cards, added), r.pager(from, from+kept+len(added), total)
}
