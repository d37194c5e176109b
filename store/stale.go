package store

import (
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/record"
)

// citingNotesKept is the size of the largest store that is measured.
const citingNotesKept = 100_000

type citingNote struct {
	ref   schemas.Ref
	cites []schemas.Cite
}

// StaleNotes lists the verified notes, then dead ends, that have a stale cite. Every cited file is checked in this call.
func (v *Cites) StaleNotes() []schemas.Ref {
	var stale []schemas.Ref
	for _, note := range v.citingNotes() {
		if slices.ContainsFunc(note.cites, func(c schemas.Cite) bool { return !v.Locate(c).Fresh }) {
			stale = append(stale, note.ref)
		}
	}
	return stale
}

func (v *Cites) citingNotes() []citingNote {
	generation := v.s.Catalog.indexFor(noteKinds...).Generation()
	return v.p.cites.verified.Latest(generation, func() (notes []citingNote) {
		for _, kind := range noteKinds {
			for _, id := range v.s.Catalog.Listed(kind, schemas.Verified) {
				// One that cannot be read is a problem of its own.
				cites, _ := derived(v.p, &v.p.cites.ofNote, kind.Path(id), func(data []byte) []schemas.Cite {
					if note, _ := record.ParseNote(kind, id, data); note != nil {
						return note.Cites
					}
					return nil
				})
				notes = append(notes, citingNote{schemas.Ref{Kind: kind, ID: id}, cites})
			}
		}
		return notes
	})
}
