package review

import (
	"slices"

	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Notes lists the verified notes or dead ends by id or, with all, those of any status. It also gives the files that cannot be listed.
func Notes(s *store.Snapshot, kind schemas.Kind, all bool) (schemas.NoteList, []schemas.Problem) {
	every := s.Catalog.Listed(kind, "")
	ids := every
	if !all {
		ids = s.Catalog.Listed(kind, schemas.Verified)
	}
	list := schemas.NoteList{Results: make([]schemas.Entry, 0, len(ids)), Hidden: len(every) - len(ids)}
	notes := s.Notes(kind, ids)
	var cites []schemas.Cite
	for _, note := range notes {
		cites = append(cites, note.Cites...)
	}
	s.Cites.Expect(cites)
	facts := s.Facts()
	for _, note := range notes {
		list.Results = append(list.Results, knowledge.EntryOf(facts, note))
	}
	return list, slices.DeleteFunc(s.Catalog.Problems(), func(problem schemas.Problem) bool { return !problem.Concerns(kind) })
}
