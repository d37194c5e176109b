// Package plain renders stored text so that it stays data: it cannot leave its
// entry, drive a terminal, or hide words from the person who reads it.
package plain

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cairn/cairn/schemas/redact"
)

// Visible spells out control and invisible characters as <U+XXXX>. Newlines and tabs stay.
func Visible(text string) string {
	var out strings.Builder
	copied := 0
	for at := 0; at < len(text); {
		if c := text[at]; c-' ' <= '~'-' ' || c == '\n' || c == '\t' {
			at++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[at:])
		previous, _ := utf8.DecodeLastRuneInString(text[:at])
		if at == 0 {
			previous = ' '
		}
		if invalid := r == utf8.RuneError && size == 1; invalid || hidden(r, previous) {
			fmt.Fprintf(&out, "%s<U+%04X>", text[copied:at], r)
			copied = at + size
		}
		at += size
	}
	if copied == 0 {
		return text
	}
	return out.String() + text[copied:]
}

// hidden judges a character that is not printable ASCII, a newline or a tab.
func hidden(r, previous rune) bool {
	switch {
	case r >= 0x4e00 && r <= 0xd7a3: // Han and Hangul, which would otherwise be looked up one by one.
		return false
	case r == '\u200c' || r == '\u200d':
		// Persian, Indic scripts and emoji need one joiner after a character of their own.
		return previous <= '~' || unicode.Is(unicode.Cf, previous)
	case unicode.Is(unicode.Variation_Selector, r):
		// One selects a glyph; a run of them can carry a message.
		return unicode.Is(unicode.Variation_Selector, previous) || r > 0xffff && !unicode.Is(unicode.Han, previous)
	default:
		return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp, unicode.Other_Default_Ignorable_Code_Point)
	}
}

// Line puts text on one line, for use after a label of Cairn's own.
func Line(text string) string {
	return Visible(strings.Join(strings.Fields(text), " "))
}

// Quote renders text as a Markdown block quote, with each line behind indent and "> ".
// It has no final newline.
func Quote(text, indent string) string {
	prefix := indent + "> "
	return prefix + strings.ReplaceAll(Visible(strings.ReplaceAll(strings.TrimSpace(text), "\r\n", "\n")), "\n", "\n"+prefix)
}

// Cut shortens text to at most limit characters, and marks the cut.
// It redacts first, since nothing can tell that half a secret is one.
func Cut(text string, limit int) string {
	if len(text) <= limit || utf8.RuneCountInString(text) <= limit {
		return text
	}
	text, _ = redact.Text(text)
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:max(limit-1, 0)]) + "…"
}

// ShellWord quotes text as one word of a POSIX shell command.
func ShellWord(text string) string {
	unsafe := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./@:=+,", r)
	}
	if text != "" && !strings.ContainsFunc(text, unsafe) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

// Some joins the first few of a list, and counts the rest.
func Some(list []string, limit int) string {
	if len(list) <= limit {
		return strings.Join(list, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(list[:limit], ", "), len(list)-limit)
}

// Joined joins the parts that are not empty.
func Joined(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// Labelled is a value after its label, or empty when the value is.
func Labelled(label, value string) string {
	if value == "" {
		return ""
	}
	return label + value
}

// Counted is a number with its noun.
func Counted(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
