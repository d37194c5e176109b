package cite

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/cite/outline"
)

// A cite's Digest covers the bare text of its lines. Its Context covers what else their meaning rests on.
// A pin that has no Context is judged by its Digest alone.

const (
	layoutChars   = 16
	positionChars = 6
)

// layout identifies the text of some spans together with what their indentation says.
func (d *document) layout(spans ...span) string {
	parts := []string{d.digest("", spans...)}
	for _, s := range spans {
		above, depths := d.careful().Nesting(s)
		parts = append(parts, fmt.Sprintf("%q %v %v", above, depths, levels(d.careful().Indented(s))))
	}
	return schemas.ShortDigest(layoutChars, parts...)
}

// levels ranks the lines that are not blank by their indentation.
func levels(lines []string) []int {
	var widths []int
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			widths = append(widths, outline.Indent(line))
		}
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(widths)))
	for i, width := range widths {
		widths[i], _ = slices.BinarySearch(distinct, width)
	}
	return widths
}

// reach gives all the lines that may belong to a declaration.
func (d *document) reach(declaration outline.Declaration) []span {
	spans := make([]span, len(declaration.Spans))
	for i, s := range declaration.Spans {
		spans[i] = d.careful().Reach(s)
	}
	return spans
}

// position is an outline.Position in hashes. The block's hash covers its owner too.
type position struct{ owner, block string }

func (d *document) positionAt(line int) position {
	p := d.careful().PositionOf(line)
	return position{schemas.ShortDigest(positionChars, p.Owner), schemas.ShortDigest(positionChars, p.Owner, p.Block)}
}

// positionOf is that of the first line of a span that is not blank.
func (d *document) positionOf(s span) position { return d.positionAt(d.firstText(s)) }

func (d *document) firstText(s span) int {
	for s.Start < s.End-1 && strings.TrimSpace(d.lines[s.Start]) == "" {
		s.Start++
	}
	return s.Start
}

// labels identifies the case, key or condition that a span stands under. Unlike a function's name, it may not be reworded.
func (d *document) labels(s span) string {
	return schemas.ShortDigest(positionChars, d.careful().Labels(d.firstText(s))...)
}

// allPositions gives the hashes of every owner and block of the file.
func (d *document) allPositions() map[string]bool {
	hashes := map[string]bool{}
	for line := range d.lines {
		p := d.positionAt(line)
		hashes[p.owner] = true
		hashes[p.block] = true
	}
	return hashes
}

func (d *document) rangeContext(s span) string {
	p := d.positionOf(s)
	return d.layout(s) + "-" + p.owner + "-" + p.block + "-" + d.labels(s)
}

// neighbours is what became of the lines around a range.
type neighbours struct {
	kept bool // those on one side still stand beside it
	// inPlace says that the range itself did not move, as when its function is split in two above it.
	inPlace bool
}

// keepsContext reports whether lines that have a cite's text also stand where it stood. What held them may have been
// renamed or reworded, if one of their neighbours stayed. If it is still there and holds them no longer, they have left it.
func (d *document) keepsContext(s span, context string, n neighbours) bool {
	if context == "" {
		return true
	}
	parts := strings.Split(context, "-")
	if len(parts) < 3 || parts[0] != d.layout(s) {
		return false
	}
	if len(parts) > 3 && parts[3] != d.labels(s) { // Earlier pins have no such part.
		return false
	}
	was := position{parts[1], parts[2]}
	now := d.positionOf(s)
	switch {
	case now == was:
		return true
	case now.owner != was.owner:
		return n.inPlace || n.kept && !d.positions()[was.owner]
	default:
		return n.kept && !d.positions()[was.block]
	}
}
