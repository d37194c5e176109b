package index

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/schemas"
)

// apply indexes the files that changed, and shows the whole change to readers at once.
func (x *Index) apply(c change) {
	if len(c.added)+len(c.removed)+len(c.settled) == 0 {
		return
	}
	// In order, each removal is an append to its segment's list.
	slices.SortFunc(c.removed, func(a, b record) int { return cmp.Compare(a.doc, b.doc) })
	var added *segment
	if len(c.added) > 0 {
		added = x.build(c.added)
	}
	x.install(c, added)
	x.unsaved += max(len(c.added), len(c.removed)) + len(c.settled)
	for _, r := range c.removed {
		if r.segment != x.segments[0] {
			x.unsaved-- // Its earlier version was counted, and was never saved.
		}
	}
	x.consolidate()
	if x.saves() && x.saving == nil && x.unsaved >= unsavedWhileRunning(x.count()) {
		x.saveInBackground()
	}
}

func (x *Index) install(c change, added *segment) {
	x.mu.Lock()
	defer x.mu.Unlock()
	for _, r := range c.settled {
		*r.state() &^= unsettled
	}
	var named []string
	for _, r := range c.removed {
		named = append(named, splitItems(r.field(fieldSupersedes))...)
		r.remove()
	}
	x.logChange(c)
	if added != nil {
		x.segments = append(x.segments, added)
		for doc := range added.rows {
			r := record{added, uint32(doc)}
			named = append(named, splitItems(r.field(fieldSupersedes))...)
			x.updateStatus(r)
		}
	}
	for _, id := range named {
		for _, kind := range noteKinds {
			if r, known := x.find(schemas.Ref{Kind: kind, ID: id}); known {
				x.updateStatus(r)
			}
		}
	}
	x.rescale()
}

var noteKinds = []schemas.Kind{schemas.KindNote, schemas.KindDeadend}

// updateStatus sets a note's status from its own, and from the notes that name it.
func (x *Index) updateStatus(r record) {
	status := r.row().own
	if own := status.status(); own != schemas.Candidate && own != schemas.Verified || !slices.Contains(noteKinds, status.kind()) {
		return
	}
	for successor := range x.under(bySuperseded.key(string(r.field(fieldID)))) {
		if x.replaces(successor.ownCard(), r.ownCard()) {
			status = stateOf(status.kind(), schemas.Superseded)
			break
		}
	}
	*r.state() = *r.state()&unsettled | status
}

// consolidate keeps the segments in memory few, by merging each with the one before when it grows as large.
func (x *Index) consolidate() {
	for last := len(x.segments) - 1; last > max(x.frozen, 1); last-- {
		older, newer := x.segments[last-1], x.segments[last]
		if len(newer.rows) < len(older.rows)-len(older.dead) {
			return
		}
		merged := merge(older, newer)
		x.mu.Lock()
		x.segments = append(slices.Clip(x.segments[:last-1]), merged)
		x.mu.Unlock()
	}
}
