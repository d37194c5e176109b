package review

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Text renders a record for a terminal or a client's dialog. Nothing stored can leave its place in it.
func Text(w schemas.Waiting) string {
	var out strings.Builder
	name := w.Name()
	if w.Decision != "" {
		name += ", decision " + w.Decision
	}
	fmt.Fprintf(&out, "%s [%s]\n%s\n", plain.Line(name), cmp.Or(w.Why, plain.Line(w.Status)), plain.Quote(w.Text, "  "))
	for _, detail := range w.Details {
		// Spacing can matter in a command, so it is kept.
		if strings.Contains(detail.Value, "\n") {
			fmt.Fprintf(&out, "  %s:\n%s\n", detail.Label, plain.Quote(detail.Value, "    "))
		} else {
			fmt.Fprintf(&out, "  %s: %s\n", detail.Label, plain.Visible(detail.Value))
		}
	}
	for _, c := range w.Cites {
		fmt.Fprintf(&out, "  cites %s\n", Place(c.CiteState))
		for line := range strings.Lines(cmp.Or(c.Diff, c.Excerpt)) {
			fmt.Fprintf(&out, "    | %s\n", plain.Visible(strings.TrimSuffix(line, "\n")))
		}
	}
	if w.Obstacle != "" && w.Decision == "" {
		fmt.Fprintf(&out, "  Cannot be approved: %s\n", plain.Line(w.Obstacle))
	}
	return out.String()
}

// Place says on one line where a cite is, and why it is stale if so.
func Place(state schemas.CiteState) string {
	place := state.Ref
	if state.Now != "" {
		place += ", now " + state.Now
	}
	if !state.Fresh {
		place += " (stale: " + state.Reason + ")"
	}
	return plain.Line(place)
}
