package paths

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ReplaceFolder replaces an absolute folder in a text, only where it is whole:
// /app is not in /application, in /app.old or in web/app.
func ReplaceFolder(text, folder, with string) string {
	for _, spelling := range spellingsIn(text, folder) {
		text = replaceWhole(text, spelling, with)
	}
	return text
}

// spellingsIn finds the ways in which a text writes a folder. Windows takes either slash and any letter case,
// and a program that prints a quoted path doubles its backslashes.
func spellingsIn(text, folder string) []string {
	if folder == "" {
		return nil
	}
	if !strings.Contains(folder, `:\`) {
		return []string{folder}
	}
	parts := strings.FieldsFunc(folder, func(c rune) bool { return c == '/' || c == '\\' })
	for i, part := range parts {
		parts[i] = regexp.QuoteMeta(part)
	}
	spellings := regexp.MustCompile(`(?i)`+strings.Join(parts, `[\\/]+`)).FindAllString(text, -1)
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

func replaceWhole(text, folder, with string) string {
	if !strings.Contains(text, folder) {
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
