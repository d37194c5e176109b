package outline

import (
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file has the strings that only a careful scan knows. Their text can look like the end of a declaration.

var (
	heredocStart = lazy.Regexp(`^<<<?[-~]?( *)['"\\]?([A-Za-z_]\w*)['"]?`)
	rawString    = lazy.Regexp(`^"(\w*)\(`)
	luaString    = lazy.Regexp(`^(?:--)?\[(=*)\[`)
	dollarQuote  = lazy.Regexp(`\$\w*\$`)
)

// heredoc gives the word that ends the here-document which rest starts, and the length of that start.
func (s *scanner) heredoc(rest string) (tag string, length int) {
	if !s.heredocs || !strings.HasPrefix(rest, "<<") || s.shell && strings.HasPrefix(rest, "<<<") {
		return "", 0
	}
	found := heredocStart().FindStringSubmatch(rest)
	if found == nil || found[1] != "" && !s.shell { // Elsewhere, `list << item` appends.
		return "", 0
	}
	return found[2], len(found[0])
}

// endsHeredoc allows what PHP puts after the word.
func endsHeredoc(text, tag string) bool { return strings.Trim(text, " \t\r;,)") == tag }

// rareLiteral recognises the start of a string that may run over lines, and that has no escapes. Before is the line up to it.
func (s *scanner) rareLiteral(before, rest string) (opening int, closer string) {
	switch {
	case !s.careful:
	case s.typeFirst && strings.HasSuffix(before, "R") && rawString().MatchString(rest):
		found := rawString().FindStringSubmatch(rest)
		return len(found[0]), ")" + found[1] + `"`
	case s.typeFirst && strings.HasPrefix(rest, `@"`):
		return 2, `"`
	case s.longStrings && strings.HasPrefix(rest, "r##"):
		marks := leadingRun(rest[1:])
		return len(marks) + 2, `"` + marks
	case s.lineComment == "--" && s.blocks == endKeyword && startsWithAny(rest, "[-") && luaString().MatchString(rest):
		found := luaString().FindStringSubmatch(rest)
		return len(found[0]), "]" + found[1] + "]"
	case s.blocks == braces && strings.HasPrefix(rest, "'''"):
		return 3, "'''"
	case s.shell && rest[0] == '\'' && !strings.HasSuffix(before, `\`):
		return 1, "'"
	}
	return 0, ""
}
