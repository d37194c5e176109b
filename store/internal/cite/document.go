package cite

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/cespare/xxhash/v2"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/redact"
	"github.com/cairn/cairn/store/internal/cite/outline"
)

// span is a run of lines, counted from 0; End is not part of it.
type span = outline.Span

// document is one version of a file.
type document struct {
	text      []byte
	binary    bool
	lines     []string
	leveled   bool // indentation carries meaning
	sums      func() []uint64
	lowered   func() []byte
	outline   func() *outline.Outline
	careful   func() *outline.Outline
	positions func() map[string]bool
	redacted  func() []string // the lines as they may be shown
}

func newDocument(path string, text []byte) *document {
	d := &document{text: text, binary: bytes.IndexByte(text, 0) >= 0, leveled: outline.IndentationMatters(path)}
	if !d.binary && len(text) > 0 {
		lines := string(text)
		if !strings.Contains(lines, "\n") {
			lines = strings.ReplaceAll(lines, "\r", "\n")
		}
		d.lines = strings.Split(strings.TrimSuffix(lines, "\n"), "\n")
	}
	d.sums = sync.OnceValue(d.prefixSums)
	d.lowered = sync.OnceValue(func() []byte { return bytes.ToLower(text) })
	d.outline = sync.OnceValue(func() *outline.Outline { return outline.Of(path, d.lines) })
	d.careful = sync.OnceValue(func() *outline.Outline { return outline.Careful(path, d.lines) })
	d.positions = sync.OnceValue(d.allPositions)
	d.redacted = sync.OnceValue(func() []string { return redact.Lines(d.lines) })
	return d
}

// digest identifies the text of some lines, whatever their indentation. Where
// indentation carries meaning, each line's level among the others counts too.
func (d *document) digest(label string, spans ...span) string {
	out := []byte(label)
	for _, span := range spans {
		lines := d.lines[span.Start:span.End]
		levels := d.indents(lines)
		for _, line := range lines {
			out = append(out, '\n')
			trimmed := strings.TrimSpace(line)
			if d.leveled && trimmed != "" {
				level, _ := slices.BinarySearch(levels, outline.Indent(line))
				out = append(strconv.AppendInt(out, int64(level), 10), ' ')
			}
			out = append(out, trimmed...)
		}
	}
	return schemas.DigestBytes(out)
}

func (d *document) indents(lines []string) []int {
	if !d.leveled {
		return nil
	}
	var widths []int
	for _, line := range lines {
		if strings.TrimSpace(line) != "" {
			widths = append(widths, outline.Indent(line))
		}
	}
	slices.Sort(widths)
	return slices.Compact(widths)
}

// whole is all lines but the blank ones at the end.
func (d *document) whole() span {
	end := len(d.lines)
	for end > 0 && strings.TrimSpace(d.lines[end-1]) == "" {
		end--
	}
	return span{End: end}
}

const rollingBase = 0x9e3779b97f4a7c15

// prefixSums lets any run of lines be hashed in constant time, so that one pass finds a run wherever it went.
func (d *document) prefixSums() []uint64 {
	sums := make([]uint64, len(d.lines)+1)
	for i, line := range d.lines {
		sums[i+1] = sums[i]*rollingBase + xxhash.Sum64String(strings.TrimSpace(line))
	}
	return sums
}

// hash is the rolling hash of the part of a span that the file has.
func (d *document) hash(start, end int) uint32 {
	start = max(start, 0)
	end = min(end, len(d.lines))
	sums := d.sums()
	return uint32((sums[end] - sums[start]*power(end-start)) >> 32)
}

// find gives the start of each run of this many lines that has this hash.
func (d *document) find(hash uint32, lines int) []int {
	if lines < 1 || lines > len(d.lines) {
		return nil
	}
	var starts []int
	sums := d.sums()
	shift := power(lines)
	for start := range len(d.lines) - lines + 1 {
		if uint32((sums[start+lines]-sums[start]*shift)>>32) == hash {
			starts = append(starts, start)
		}
	}
	return starts
}

func power(exponent int) uint64 {
	result := uint64(1)
	for base := uint64(rollingBase); exponent > 0; exponent, base = exponent>>1, base*base {
		if exponent&1 == 1 {
			result *= base
		}
	}
	return result
}
