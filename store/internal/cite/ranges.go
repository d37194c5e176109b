package cite

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
)

const (
	minContext = 3
	maxContext = 96
	// maxVerified bounds the copies of a text that are checked against its digest.
	maxVerified = 16
)

// anchor finds a range again. Its surroundings tell it from copies of the same text, and show where it was once it has changed.
type anchor struct {
	text          uint32
	copies        int
	before, after surroundings
}

// surroundings are the lines on one side of a range. With no lines, that side does not tell the range from its copies.
type surroundings struct {
	lines int
	hash  uint32
}

func (a anchor) String() string {
	return fmt.Sprintf("%x-%d-%d-%x-%d-%x", a.text, a.copies, a.before.lines, a.before.hash, a.after.lines, a.after.hash)
}

func parseAnchor(text string) (a anchor, ok bool) {
	ok = true
	next := func(base int) uint32 {
		var field string
		field, text, _ = strings.Cut(text, "-")
		number, err := strconv.ParseUint(field, base, 32)
		ok = ok && err == nil
		return uint32(number)
	}
	a.text = next(16)
	a.copies = int(next(10))
	a.before = surroundings{int(next(10)), next(16)}
	a.after = surroundings{int(next(10)), next(16)}
	return a, ok && a.before.lines <= maxContext && a.after.lines <= maxContext
}

func pinRange(d *document, r citeref.Ref) (schemas.Cite, error) {
	switch {
	case r.First < 1 || r.Last < r.First:
		return schemas.Cite{}, errors.New("lines count from 1, and the first comes first")
	case r.Last > len(d.lines):
		return schemas.Cite{}, fmt.Errorf("the file has only %d lines", len(d.lines))
	case !slices.ContainsFunc(d.lines[r.First-1:r.Last], func(line string) bool { return strings.TrimSpace(line) != "" }):
		return schemas.Cite{}, errors.New("those lines are blank")
	}
	start, length := r.First-1, r.Last-r.First+1
	a := anchor{text: d.hash(start, r.Last)}
	copies := d.find(a.text, length)
	a.copies = len(copies)
	distinguish := func(available int, side func(start, lines int) uint32) surroundings {
		for wanted := minContext; wanted <= maxContext; wanted *= 2 {
			lines := min(wanted, available)
			own := side(start, lines)
			if !slices.ContainsFunc(copies, func(other int) bool { return other != start && side(other, lines) == own }) {
				return surroundings{lines, own}
			}
		}
		return surroundings{}
	}
	a.before = distinguish(start, func(at, lines int) uint32 { return d.hash(at-lines, at) })
	a.after = distinguish(len(d.lines)-r.Last, func(at, lines int) uint32 { return d.hash(at+length, at+length+lines) })
	cited := span{Start: start, End: r.Last}
	return schemas.Cite{Digest: d.digest("", cited), Lines: length, Anchor: a.String(), Context: d.rangeContext(cited)}, nil
}

func findRange(d *document, r citeref.Ref, c schemas.Cite) finding {
	was := span{Start: r.First - 1, End: r.Last}
	length := cmp.Or(c.Lines, r.Last-r.First+1)
	a, anchored := parseAnchor(c.Anchor)
	if !anchored { // Someone removed it, so the text can be found only where it was.
		was = d.clip(was)
		if was.End > was.Start && d.digest("", was) == c.Digest && d.keepsContext(was, c.Context, neighbours{kept: true}) {
			return finding{spans: []span{was}}
		}
		return finding{spans: []span{was}, reason: "the cited lines changed or moved"}
	}

	sides := func(start int) (matching int) {
		if a.before.lines > 0 && d.hash(start-a.before.lines, start) == a.before.hash {
			matching++
		}
		if a.after.lines > 0 && d.hash(start+length, start+length+a.after.lines) == a.after.hash {
			matching++
		}
		return matching
	}
	around := func(start int) neighbours {
		kept := sides(start)
		above := len(d.find(a.before.hash, a.before.lines))
		below := len(d.find(a.after.hash, a.after.lines))
		inPlace := kept == 2 && above == 1 || kept == 1 && above+below == 1 && length > minContext
		return neighbours{kept: kept > 0, inPlace: inPlace}
	}
	starts := d.find(a.text, length)
	if len(starts) < a.copies { // One copy changed, and it may be the cited one.
		starts = slices.DeleteFunc(starts, func(start int) bool { return sides(start) == 0 })
	}
	slices.SortStableFunc(starts, func(x, y int) int {
		return cmp.Or(sides(y)-sides(x), distance(x, was.Start)-distance(y, was.Start))
	})
	for _, start := range starts[:min(len(starts), maxVerified)] {
		now := span{Start: start, End: start + length}
		if d.digest("", now) == c.Digest && d.keepsContext(now, c.Context, around(start)) {
			return finding{spans: []span{now}}
		}
		if a.copies > 1 {
			break // The best match changed its layout; the others are the copies.
		}
	}
	if len(starts) > 0 && sides(starts[0]) > 0 {
		return finding{spans: []span{{Start: starts[0], End: starts[0] + length}}, reason: "the cited lines changed their level, or left the block that held them"}
	}
	became, replaced := a.whatBecame(d, was)
	return finding{spans: []span{d.clip(became)}, reason: "the cited lines changed or are gone", lost: !replaced}
}

// whatBecame guesses, from its surroundings, where a changed range is now. Replaced says that other lines stand between them.
func (a anchor) whatBecame(d *document, was span) (became span, replaced bool) {
	length := was.End - was.Start
	nearest := func(s surroundings, to int) (int, bool) {
		starts := d.find(s.hash, s.lines)
		if len(starts) == 0 {
			return 0, false
		}
		return slices.MinFunc(starts, func(x, y int) int { return distance(x, to) - distance(y, to) }), true
	}
	start, hasStart := nearest(a.before, was.Start-a.before.lines)
	start += a.before.lines
	if !hasStart {
		start = was.Start
	}
	end, hasEnd := nearest(a.after, start+length)
	switch {
	case hasStart && hasEnd && end > start && end-start <= 2*length+20:
		return span{Start: start, End: end}, true
	case hasEnd && !hasStart:
		return span{Start: end - length, End: end}, false
	default:
		return span{Start: start, End: start + length}, false
	}
}

func (d *document) clip(s span) span {
	end := max(min(s.End, len(d.lines)), 0)
	return span{Start: min(max(s.Start, 0), end), End: end}
}

func distance(a, b int) int { return max(a-b, b-a) }
