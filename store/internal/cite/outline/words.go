package outline

import "strings"

func isWord(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

// firstWord gives the word that text starts with.
func firstWord(text string) string {
	end := 0
	for end < len(text) && isWord(text[end]) {
		end++
	}
	return text[:end]
}

// lastWord gives the word that text ends with.
func lastWord(text string) string {
	start := len(text)
	for start > 0 && isWord(text[start-1]) {
		start--
	}
	return text[start:]
}

// oneOf reports whether word is in a list of words separated by spaces.
func oneOf(word, list string) bool {
	for entry := range strings.SplitSeq(list, " ") {
		if entry == word {
			return true
		}
	}
	return false
}

func startsWithAny(text, marks string) bool {
	return text != "" && strings.IndexByte(marks, text[0]) >= 0
}

func endsWithAny(text, marks string) bool {
	return text != "" && strings.IndexByte(marks, text[len(text)-1]) >= 0
}

var modifierGroups = strings.NewReplacer("pub(crate)", "pub", "pub(super)", "pub", `extern ""`, "extern", "->", " ")

// withoutGroups drops type arguments, and the brackets of `pub(crate)` and `extern "C"`, which say nothing of a line's shape.
func withoutGroups(code string) string {
	code = modifierGroups.Replace(code)
	var out strings.Builder
	depth := 0
	for i := range len(code) {
		switch c := code[i]; {
		case c == '<' && strings.Contains(code[i:], ">"), c == '[' && strings.Contains(code[i:], "]"):
			depth++
		case depth > 0 && (c == '>' || c == ']'):
			depth--
		case depth == 0:
			out.WriteByte(c)
		}
	}
	return strings.TrimSpace(out.String())
}
