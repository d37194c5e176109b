package redact

import (
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

const (
	privateOpen  = "<private>"
	privateClose = "</private>"
)

// privatePassages finds what stands between <private> and </private>, with the tags. They may be nested.
// A passage that is never closed runs to the end, since its end may have been cut off.
func privatePassages(text string) []span {
	var found []span
	start, depth := 0, 0
	for at := 0; ; at++ {
		offset := strings.IndexByte(text[at:], '<')
		if offset < 0 {
			break
		}
		at += offset
		switch {
		case opensPrivate(text, at):
			if depth == 0 {
				start = at
			}
			depth++
		case hasPrefixFold(text[at:], privateClose) && depth > 0:
			depth--
			if depth == 0 {
				found = append(found, span{start, at + len(privateClose)})
			}
		}
	}
	if depth > 0 && start+len(privateOpen) < len(text) {
		found = append(found, span{start, len(text)})
	}
	return found
}

// withAttributes matches an opening tag such as <private reason="salary">.
var withAttributes = lazy.Regexp(`(?i)^<private(\s+[\w-]+=("[^"]*"|'[^']*'|\w+))*\s*>`)

func opensPrivate(text string, at int) bool {
	if !hasPrefixFold(text[at:], strings.TrimSuffix(privateOpen, ">")) {
		return false
	}
	tag := withAttributes().FindString(text[at:])
	return tag != "" && !isMention(text, span{at, at + len(tag)})
}

// isMention reports whether a tag stands alone between backticks, as in a sentence about it.
func isMention(text string, tag span) bool {
	return strings.HasSuffix(text[:tag.start], "`") && strings.HasPrefix(text[tag.end:], "`")
}
