package review

import (
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/linediff"
	"github.com/cairn/cairn/store"
)

// takeOriginal gives the item that an approval would vouch for. For an unedited copy
// whose source has changed, that has the source's present text, and the owner sees the difference.
func (b *subject) takeOriginal(s *store.Snapshot) *schemas.Item {
	item := b.item
	if b.Why != schemas.WaitDrifted && item.Standing != schemas.Proposed {
		return item
	}
	original := s.Cites.Original(item)
	switch {
	case original == nil:
		return item
	case original.Item == nil:
		b.obstruct("its source no longer says it", "reject it, and run `cairn import` to take what the source says now")
		return item
	case original.Item.Text == item.Text && b.Why != schemas.WaitDrifted:
		return item
	case original.Item.Text != item.Text:
		b.Text = original.Item.Text
		b.Details = append(b.Details, schemas.Detail{Label: "its source changed", Value: linediff.Text(item.Text, b.Text), Diff: true})
	}
	return original.Item
}
