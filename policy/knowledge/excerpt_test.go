package knowledge

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/seeded"
)

func TestAnyEntriesFitAnyRoom(t *testing.T) {
	texts := rapid.OneOf(rapid.StringN(0, 400, -1), rapid.StringOfN(rapid.RuneFrom([]rune("ab n\\\"\n\x00\u200b😀迁")), 200, 600, -1))
	seeded.Check(t, 300, func(t *rapid.T) {
		entries := rapid.SliceOfN(rapid.Make[schemas.Entry](), 1, 5).Draw(t, "entries")
		for i := range entries {
			entries[i].Text += texts.Draw(t, "text")
			if cost := budget.Cost(entries[i]); ceiling(entries[i:i+1]) < cost {
				t.Fatalf("the ceiling is below the cost of %d", cost)
			}
		}
		room := budget.New(rapid.IntRange(0, 4000).Draw(t, "room"))
		for _, entry := range fitAll(entries, "ab 迁迁", room.Left()) {
			if !room.Take(entry) {
				t.Fatalf("%+v does not fit", entry)
			}
		}
	})
}
