package managed

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

func TestRemoveUndoesPut(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		original := strings.Join(rapid.SliceOf(rapid.SampledFrom([]string{"text", " ", "\n", "\r\n", "```", "中"})).Draw(t, "parts"), "")
		text, err := Region().Put(original, rapid.Bool().Draw(t, "first"))
		if err != nil || RegionState(text, "") != Current {
			t.Fatalf("%v in %q", err, text)
		}
		if back, err := Region().Remove(text); err != nil || back != original {
			t.Fatalf("%q came back as %q, %v", original, back, err)
		}
	})
}

func TestRemoveKeepsLaterLinesApart(t *testing.T) {
	for _, original := range []string{"above", "above\n"} {
		text, _ := Attributes().Put(original, false)
		if got, _ := Attributes().Remove(text + "below\n"); got != "above\nbelow\n" {
			t.Errorf("from %q: got %q", original, got)
		}
	}
}

func TestRegionGoesWhereAgentsReadIt(t *testing.T) {
	long := strings.Repeat("A rule.\n", 5000)
	for text, first := range map[string]bool{"Short.\n": false, long: true, "```\nopen\n": true, "---\na: b\n---\n" + long: false} {
		if got, _ := PutRegion(text); strings.HasPrefix(got, Region().Begin) != first {
			t.Errorf("%.20q: first should be %v", text, first)
		}
	}
}

func TestRegionState(t *testing.T) {
	current, _ := PutRegion("Mine.\n")
	old, _ := Markdown("Old words.\n").Put("Mine.\n", false)
	for name, c := range map[string]struct {
		text string
		want State
	}{
		"none":            {"Mine.\n", Absent},
		"CRLF":            {strings.ReplaceAll(current, "\n", "\r\n"), Current},
		"reflowed":        {strings.ReplaceAll(current, ", and ", ",\n  and "), Current},
		"another version": {old, Outdated},
		"reworded":        {strings.Replace(current, "Never guess", "Guess", 1), Edited},
		"no end":          {strings.Replace(current, Region().End, "", 1), Edited},
		"twice":           {current + current, Edited},
	} {
		if got := RegionState(c.text, Digest("Old words.")); got != c.want {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}
