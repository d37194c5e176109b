// Package linediff shows a person which lines of a text changed.
package linediff

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/cairn/cairn/schemas/plain"
)

// The marks that start the lines of a diff.
const (
	Same    = ' '
	Removed = '-'
	Added   = '+'
)

const (
	maxLines   = 400
	maxColumns = 240
)

// Line is one line of a diff. Before and After are its places in the two texts, from 0. In the text that lacks it, that is the next line's place.
type Line struct {
	Mark          byte
	Before, After int
	Text          string
}

// Of gives each change between two texts, with up to three lines around it. It is empty if they are the same.
func Of(before, after []string) (lines []Line) {
	var at Line
	inHunk := false
	for text := range strings.Lines(string(diff.Diff("before", joined(before), "after", joined(after)))) {
		if strings.HasPrefix(text, "@@") {
			var lengths [2]int
			_, _ = fmt.Sscanf(text, "@@ -%d,%d +%d,%d", &at.Before, &lengths[0], &at.After, &lengths[1]) // The library wrote it.
			at.Before = max(at.Before-1, 0)
			at.After = max(at.After-1, 0)
			inHunk = true
			continue
		}
		if !inHunk {
			continue
		}
		at.Mark = text[0]
		at.Text = strings.TrimSuffix(text[1:], "\n")
		lines = append(lines, at)
		if at.Mark != Added {
			at.Before++
		}
		if at.Mark != Removed {
			at.After++
		}
	}
	return lines
}

func joined(lines []string) []byte {
	if len(lines) == 0 {
		return nil
	}
	return []byte(strings.Join(lines, "\n") + "\n")
}

// Text is the diff of two whole texts, as Format words it.
func Text(before, after string) string {
	return Format(Of(strings.Split(before, "\n"), strings.Split(after, "\n")), func(line Line) int { return line.After + 1 })
}

// Format gives each line its mark and its number. A removed line has none, and a gap between changes is a line of its own.
func Format(lines []Line, number func(Line) int) string {
	var out []string
	for i, line := range lines[:min(len(lines), maxLines)] {
		if i > 0 && line.After > lines[i-1].After+1 {
			out = append(out, "       …")
		}
		label := ""
		if line.Mark != Removed {
			label = fmt.Sprint(number(line))
		}
		text := line.Text
		if line.Mark == Same { // A changed line stays whole: the change may be at its end.
			text = plain.Cut(text, maxColumns)
		}
		out = append(out, strings.TrimRight(fmt.Sprintf("%c%4s  %s", line.Mark, label, plain.Cut(text, 20*maxColumns)), " "))
	}
	if left := len(lines) - maxLines; left > 0 {
		out = append(out, fmt.Sprintf("       … %d more lines", left))
	}
	return strings.Join(out, "\n")
}
