package store

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
)

// SourceReader makes an item again from its sources, which are given at their present places.
// It gives nil for an item that is no copy, or that someone has edited.
type SourceReader func(s *Snapshot, item *schemas.Item, sources []schemas.CiteState) *schemas.Original

var readSource SourceReader

// RegisterSourceReader is called, at start-up, by the package that knows other tools' formats.
func RegisterSourceReader(read SourceReader) { readSource = read }

const originalsKept = 1 << 12

// Original gives what the source of an unedited copy says now, or nil for any other item.
func (v *Cites) Original(item *schemas.Item) *schemas.Original {
	if readSource == nil || item.Origin == "" || len(item.Sources) == 0 {
		return nil
	}
	sources := make([]schemas.CiteState, len(item.Sources))
	premises := []string{item.ID, item.Digest, item.Origin}
	for i, source := range item.Sources {
		sources[i] = schemas.CiteState{Ref: source}
		if item.Approval != nil {
			if at := slices.IndexFunc(item.Approval.Sources, func(c schemas.Cite) bool { return c.Ref == source }); at >= 0 {
				sources[i] = v.Locate(item.Approval.Sources[at])
			}
		}
		place := cmp.Or(sources[i].Now, source)
		premises = append(premises, place, sources[i].Reason, v.s.Files.File(citeref.Path(place)).Digest)
	}
	key := schemas.ShortDigest(32, premises...)
	original, known := v.p.cites.originals.Get(key)
	if !known {
		original = readSource(v.s, item, sources)
		v.p.cites.originals.Put(key, original, 1, originalsKept)
	}
	return original
}
