package front

import (
	"strings"

	"github.com/cairn/cairn/schemas"
)

// keyLength is the length of the ordinary key that starts a text, up to its colon, or 0.
func keyLength(text string) int {
	for i := range len(text) {
		switch c := text[i]; {
		case c == ':' && !strings.HasPrefix(text[i+1:], "/"): // That would be a URL.
			return i
		case isWordByte(c) || i > 0 && (c == ' ' || c == '-' || c == '.'):
		default:
			return 0
		}
	}
	return 0
}

// endsKey reports whether a text starts with the colon that YAML wants after a key.
func endsKey(text string) bool {
	return text == ":" || len(text) > 1 && text[0] == ':' && isBlank(text[1])
}

// isYAMLKey reports whether a line starts with a key that keyLength does not know, such as << or a/b.
func isYAMLKey(line string) bool {
	return line[0] != '*' && (strings.Contains(line, ": ") || strings.HasSuffix(line, ":") || line[0] == '?' && strings.HasPrefix(line+" ", "? "))
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

func startsComment(text string, at int) bool {
	return text[at] == '#' && (at == 0 || isBlank(text[at-1]))
}

func withoutComment(line string) string {
	for i := range len(line) {
		if startsComment(line, i) {
			return strings.TrimRight(line[:i], " \t")
		}
	}
	return strings.TrimRight(line, " \t")
}

// quotedLength is the length of the quoted text at the start, or all of it if the quote never closes.
func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch {
		case text[0] == '"' && text[i] == '\\', text[0] == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == text[0]:
			return i + 1
		}
	}
	return len(text)
}

func nesting(c byte) int {
	switch c {
	case '[', '{':
		return 1
	case ']', '}':
		return -1
	default:
		return 0
	}
}

// opensCollection reports whether a text starts with a list or an object. A bracket may
// also start plain text, as in {a,b}/*.go, [id]/page.tsx and "[WIP] parser".
func opensCollection(text string, inFlow bool) bool {
	if nesting(text[0]) != 1 {
		return false
	}
	open := 0
	for i := range len(text) {
		open += nesting(text[i])
		if strings.IndexByte(" \t\n\"':", text[i]) >= 0 || open > schemas.MaxNesting {
			return true
		}
		if open > 0 {
			continue
		}
		after := text[i+1:]
		if !inFlow {
			after = strings.TrimLeft(after, " \t")
		}
		isGlob := text[0] == '{' && i > 1
		return !isGlob && (after == "" || strings.IndexByte(" \t\n#,]}", after[0]) >= 0)
	}
	return true
}
