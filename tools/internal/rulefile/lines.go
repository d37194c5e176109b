package rulefile

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/plain"
)

// scan marks the code blocks and headings of a Markdown text.
func scan(text string) []line {
	var lines []line
	var fence plain.Fence
	for row := range strings.SplitSeq(text, "\n") {
		wasOpen := fence.Open()
		l := line{text: row, fenced: fence.Takes(row)}
		l.opens = l.fenced && !wasOpen
		if !l.fenced {
			l.level, l.title = heading(row)
			markUnderlined(lines, strings.TrimSpace(row))
		}
		lines = append(lines, l)
	}
	return lines
}

func heading(row string) (level int, title string) {
	marked := strings.TrimLeft(row, " ")
	rest := strings.TrimLeft(marked, "#")
	level = len(marked) - len(rest)
	if len(row)-len(marked) > 3 || level > 6 || level == 0 || !strings.HasPrefix(rest, " ") && !strings.HasPrefix(rest, "\t") {
		return 0, ""
	}
	title = strings.TrimSpace(rest)
	if open := strings.TrimRight(title, "#"); strings.HasSuffix(open, " ") {
		title = strings.TrimSpace(open)
	}
	return level, title
}

// markUnderlined makes a heading of the last line, if it stands alone and next underlines it.
func markUnderlined(lines []line, next string) {
	level := 1 + slices.IndexFunc([]string{"=", "-"}, func(mark string) bool { return len(next) >= 3 && strings.Trim(next, mark) == "" })
	last := len(lines) - 1
	if level == 0 || last < 0 || last > 0 && !lines[last-1].blank() {
		return
	}
	if l := &lines[last]; !l.blank() && !l.fenced && l.level == 0 && !strings.ContainsAny(l.text[:1], "-*+>| \t") {
		l.level = level
		l.title = strings.TrimSpace(l.text)
	}
}

// says reports whether a line holds more than layout, a comment or an import.
func (l line) says() bool {
	text := strings.TrimSpace(l.text)
	if l.fenced {
		return text != ""
	}
	comment := strings.HasPrefix(text, "<!--") && strings.HasSuffix(text, "-->") && strings.Count(text, "-->") == 1
	onlyImport := strings.HasPrefix(text, "@") && len(strings.Fields(text)) == 1
	return !comment && !onlyImport && strings.Trim(text, "-=*_ ") != ""
}

func join(lines []line) string {
	var text strings.Builder
	for i, l := range lines {
		if l.fenced || !l.blank() || i > 0 && !lines[i-1].blank() {
			text.WriteString(l.text + "\n")
		}
	}
	return strings.TrimSpace(text.String())
}

func importsOf(lines []line) []string {
	var imports []string
	for _, l := range lines {
		if l.fenced || !strings.Contains(l.text, "@") {
			continue
		}
		for i, part := range strings.Split(l.text, "`") {
			if i%2 == 0 {
				imports = append(imports, importsIn(part)...)
			}
		}
	}
	return imports
}

func importsIn(prose string) []string {
	const space = "\x00" // stands for an escaped space while the words are split
	var imports []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(prose, `\ `, space)) {
		if target, found := strings.CutPrefix(strings.TrimLeft(word, "*_("), "@"); found {
			target, _, _ = strings.Cut(target, "#")
			target = strings.TrimRight(target, ".,;:!?)*_。，；：）")
			if target != "" {
				imports = append(imports, strings.ReplaceAll(target, space, " "))
			}
		}
	}
	return imports
}
