package linediff

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

func TestADiffTurnsOneTextIntoTheOther(t *testing.T) {
	text := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c", "d", "e", "f", "", "@@ -1,1 +1,1 @@", "--- x", "+"}), 0, 30)
	seeded.Check(t, 300, func(t *rapid.T) {
		before := text.Draw(t, "before")
		at := rapid.IntRange(0, len(before)).Draw(t, "at")
		after := slices.Concat(before[:at], text.Draw(t, "new"), before[rapid.IntRange(at, len(before)).Draw(t, "end"):])

		var rebuilt []string
		next := 0
		for _, line := range Of(before, after) {
			if line.Mark != Added && before[line.Before] != line.Text || line.Mark != Removed && after[line.After] != line.Text {
				t.Fatalf("%+v is not at its place", line)
			}
			rebuilt = append(rebuilt, before[next:line.Before]...)
			next = line.Before
			if line.Mark != Added {
				next++
			}
			if line.Mark != Removed {
				rebuilt = append(rebuilt, line.Text)
			}
		}
		if rebuilt = append(rebuilt, before[next:]...); !slices.Equal(rebuilt, after) {
			t.Fatalf("the diff gives %q", rebuilt)
		}
	})
}
