// Package terms turns text into the terms that search compares. The index and
// the evaluator both read text through it, so that they agree on what a word is.
package terms

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Word is a piece of text that can be searched for.
type Word struct {
	Text  string // as written
	Start int    // its place in the text, in bytes
	Form  Form
}

// Form says how a word stands in its text.
type Form uint8

// The forms of a word.
const (
	Plain     Form = iota // a word, or one part of an identifier
	Compound              // a whole identifier, given after its parts
	Character             // one character of a script that is written without spaces
)

type class uint8

const (
	gap class = iota
	lower
	upper
	digit
	joiner
	mark
	unspaced
)

var unspacedScripts = []*unicode.RangeTable{unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar}

func classOf(r rune) class {
	switch {
	case 'a' <= r && r <= 'z':
		return lower
	case 'A' <= r && r <= 'Z':
		return upper
	case '0' <= r && r <= '9':
		return digit
	case r == '_':
		return joiner
	case r < utf8.RuneSelf:
		return gap
	case unicode.IsMark(r) || r == 'ﾞ' || r == 'ﾟ':
		return mark
	case r == 'ー' || r == 'ｰ' || unicode.In(r, unspacedScripts...):
		return unspaced
	case unicode.IsUpper(r):
		return upper
	case unicode.IsLetter(r):
		return lower
	case unicode.IsDigit(r):
		return digit
	default:
		return gap
	}
}

// next gives the class of the character at a place, and where it ends with its combining marks.
func next(text string, at int) (class, int) {
	if at == len(text) {
		return gap, at
	}
	r, size := utf8.DecodeRuneInString(text[at:])
	end := at + size
	for end < len(text) && text[end] >= utf8.RuneSelf {
		following, size := utf8.DecodeRuneInString(text[end:])
		// Korean from a Mac's file system arrives as separate vowels and final consonants.
		if isJamo := 0x1160 <= following && following <= 0x11FF; !isJamo && classOf(following) != mark {
			break
		}
		end += size
	}
	return classOf(r), end
}

// Words splits text at punctuation, and identifiers at underscores, capitals and digits.
func Words(text string) iter.Seq[Word] {
	return func(yield func(Word) bool) {
		for at, more := 0, true; more && at < len(text); {
			switch class, end := next(text, at); class {
			case lower, upper, digit:
				at, more = identifier(text, at, yield)
			case unspaced:
				at, more = end, yield(Word{text[at:end], at, Character})
			default:
				at = end
			}
		}
	}
}

func identifier(text string, start int, yield func(Word) bool) (end int, more bool) {
	part := start
	parts := 0
	previous := joiner
	for at := start; ; {
		class, after := next(text, at)
		ended := class == gap || class == unspaced || class == mark
		if previous == joiner {
			part = at
		} else if ended || splits(text, previous, class, after) {
			if !yield(Word{text[part : at+languageSuffix(text[part:at], text[at:])], part, Plain}) {
				return at, false
			}
			part, end = at, at
			parts++
		}
		if ended {
			return at, parts < 2 || yield(Word{text[start:end], start, Compound})
		}
		previous, at = class, after
	}
}

// languageSuffix gives the length of the signs that belong to a name such as C++, C# or F#.
func languageSuffix(word, rest string) int {
	if len(word) != 1 {
		return 0
	}
	if (word == "C" || word == "c" || word == "g") && strings.HasPrefix(rest, "++") {
		return len("++")
	}
	if !strings.HasPrefix(rest, "#") || !strings.ContainsAny(word, "CcFf") {
		return 0
	}
	if following, _ := next(rest, 1); following == lower || following == upper { // It is a cite, such as main.c#run.
		return 0
	}
	return len("#")
}

// splits reports whether a part of an identifier ends between two characters.
func splits(text string, previous, class class, after int) bool {
	if previous == upper && class == upper {
		// HTTPServer splits before its S, but URLs is one word.
		following, end := next(text, after)
		if following == lower && text[after] == 's' {
			following, _ = next(text, end)
		}
		return following == lower
	}
	return previous != class && (previous != upper || class != lower)
}

// fold removes the differences of case, width, accents and underscores.
func fold(word string) string {
	return norm.NFC.String(strings.Map(func(r rune) rune {
		if isAccent := 0x300 <= r && r <= 0x36F; isAccent || r == '_' {
			return -1
		}
		return unicode.ToLower(r)
	}, norm.NFKD.String(word)))
}
