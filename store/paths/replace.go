package paths

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// ReplaceFolder replaces an absolute folder in a text, only where it is whole:
// /app is not in /application, in /app.old or in web/app.
func ReplaceFolder(text, folder, with string) string {
	if folder == "" || !strings.Contains(text, folder) {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, folder)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		last, _ := utf8.DecodeLastRuneInString(out.String())
		next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(after, ".")) // A full stop may end the sentence.
		if inName(last) || last == '.' || last == '~' || inName(next) {
			out.WriteString(folder)
		} else {
			out.WriteString(with)
		}
		text = after
	}
}

func inName(c rune) bool { return c == '_' || c == '-' || unicode.IsLetter(c) || unicode.IsDigit(c) }
