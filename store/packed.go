package store

import (
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/record"
)

// The index keeps what it parsed of each note and rule. It is taken only for a file that has just been
// read and has the same bytes, so it does not matter whether the index is up to date.

func (p *Project) parseNote(ref schemas.Ref, file []byte) (*schemas.Note, *schemas.Problem) {
	if note := record.UnpackNote(ref.Kind, ref.ID, p.index().Packed(ref, file), file); note != nil {
		return note, nil
	}
	return record.ParseNote(ref.Kind, ref.ID, file)
}

func (p *Project) parseItem(id string, file []byte) (*schemas.Item, *schemas.BrokenItem) {
	if item := record.UnpackItem(p.index().Packed(schemas.Ref{Kind: schemas.KindRule, ID: id}, file), file); item != nil {
		return item, nil
	}
	return record.ParseItem(id, file)
}
