package review

import (
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Notes lists the verified notes or dead ends by id or, with all, those of any status. Hidden counts the rest.
func Notes(s *store.Snapshot, kind schemas.Kind, all bool) (entries []schemas.Entry, hidden int) {
	every := s.Catalog.Listed(kind, "")
	ids := every
	if !all {
		ids = s.Catalog.Listed(kind, schemas.Verified)
	}
	entries = make([]schemas.Entry, 0, len(ids))
	for _, id := range ids {
		if note, _ := s.Note(kind, id); note != nil {
			entries = append(entries, knowledge.EntryOf(s.Facts(), note))
		}
	}
	return entries, len(every) - len(ids)
}
