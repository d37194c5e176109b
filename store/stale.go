package store

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// StaleNotes lists the verified notes, then dead ends, that have a stale cite. Every cited file is checked in this call.
func (v *Cites) StaleNotes() []schemas.Ref {
	catalog := v.s.Catalog.indexFor(noteKinds...)
	notes := v.p.cites.verified.Latest(catalog.Generation(), catalog.Citing)
	var cites []schemas.Cite
	for _, note := range notes {
		cites = append(cites, note.Cites...)
	}
	v.Expect(cites)
	var stale []schemas.Ref
	for _, note := range notes {
		if slices.ContainsFunc(note.Cites, func(c schemas.Cite) bool { return !v.Locate(c).Fresh }) {
			stale = append(stale, note.Ref)
		}
	}
	return stale
}
