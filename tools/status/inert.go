package status

import (
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/schemas/plain"
)

var (
	// active finds what Markdown or a code host acts on: markup, a mention, an issue, a link, an emoji.
	active = lazy.Regexp("(?i)[\\\\`*_~$<>\\[\\]&|@#]|://|www\\.|gh-\\d|:[a-z+-][\\w+-]*:|:\\d{3,}:")
	// opener finds a first word that would start a list or a rule.
	opener = lazy.Regexp(`^([-+=]+|\d+[.)])$`)
)

// inert puts text on one line of Markdown, with each word that would act in a code span.
// Backslashes would not do: hosts look for mentions and issues after they render.
func inert(text string) string {
	words := strings.Fields(plain.Line(text))
	for i, word := range words {
		if active().MatchString(word) || i == 0 && opener().MatchString(word) {
			words[i] = codeSpan(word)
		}
	}
	return strings.Join(words, " ")
}

func codeSpan(text string) string {
	text = plain.Line(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		text = " " + text + " "
	}
	return fence + text + fence
}
