package outline

import (
	"strings"
	"unicode"

	"github.com/cairn/cairn/schemas/plain"
)

// heading is a Markdown heading and its section, which runs to the next heading of its level or above.
type heading struct {
	title   string
	level   int
	section Span
}

func headingsOf(lines []string) []heading {
	var headings []heading
	var open []int
	closeDownTo := func(level, end int) {
		for end > 0 && strings.TrimSpace(lines[end-1]) == "" {
			end--
		}
		for ; len(open) > 0 && headings[open[len(open)-1]].level >= level; open = open[:len(open)-1] {
			headings[open[len(open)-1]].section.End = end
		}
	}
	var fence plain.Fence
	inFrontMatter := false
	paragraph := 0 // the lines of text just above
	for at, raw := range lines {
		text := strings.TrimSpace(raw)
		marks := leadingRun(text)
		found := heading{section: Span{Start: at}}
		switch {
		case inFrontMatter:
			inFrontMatter = text != marks || !strings.HasPrefix(marks, "---")
		case at == 0 && text == "---":
			inFrontMatter = true
		case fence.Takes(text):
		case Indent(raw) > 3 || text == "":
		case text[0] == '#' && len(marks) <= 6 && startsWithAny(text[len(marks):], " \t"):
			found.level = len(marks)
			found.title = strings.TrimSpace(strings.TrimSuffix(text[len(marks):], " "+marks))
		case paragraph == 1 && text == marks && startsWithAny(marks, "=-"):
			found = heading{strings.TrimSpace(lines[at-1]), strings.IndexByte("=-", marks[0]) + 1, Span{Start: at - 1}}
		case startsWithAny(text, "-*>|"):
			paragraph += 2
			continue
		default:
			paragraph++
			continue
		}
		paragraph = 0
		if found.level > 0 {
			closeDownTo(found.level, found.section.Start)
			open = append(open, len(headings))
			headings = append(headings, found)
		}
	}
	closeDownTo(0, len(lines))
	return headings
}

// leadingRun is the first byte of text, as often as it is repeated there.
func leadingRun(text string) string {
	end := 0
	for end < len(text) && text[end] == text[0] {
		end++
	}
	return text[:end]
}

// findHeading takes a heading as it is written or, failing that, as a link spells it.
func findHeading(headings []heading, name string) []Declaration {
	name = strings.TrimSpace(strings.TrimLeft(name, "#"))
	for _, spelling := range []func(string) string{strings.TrimSpace, letters} {
		var found []Declaration
		for _, heading := range headings {
			if wanted := spelling(name); wanted != "" && spelling(heading.title) == wanted {
				found = append(found, Declaration{Name: heading.title, Spans: []Span{heading.section}})
			}
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func letters(title string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, title)
}
