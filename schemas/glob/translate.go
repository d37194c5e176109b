package glob

import (
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

var (
	// innerGroup is a pair of parentheses with none inside, and the sign before it.
	innerGroup = lazy.Regexp(`([@?+*!]?)\(([^()]*)\)`)
	braceRange = lazy.Regexp(`\{(\d{1,4})\.\.(\d{1,4})\}`)
	foreign    = lazy.Regexp(`[@?+*!]\(|\[:[a-z]+:\]|\{\w+\.\.[\w.]+\}|\|`)
)

// Translate rewrites what other dialects have and this one can say: @(a|b), (a|b), +(a|b), ?(a) and {1..3}.
// Plain parentheses are a name, as in app/(shop).
func Translate(pattern string) string {
	if !strings.ContainsAny(pattern, "({") {
		return pattern
	}
	pattern = braceRange().ReplaceAllStringFunc(pattern, spellRange)
	for {
		next := innerGroup().ReplaceAllStringFunc(pattern, spellGroup)
		if next == pattern {
			return pattern
		}
		pattern = next
	}
}

// Foreign gives the first piece of a pattern that belongs to another dialect and has no translation, or "".
func Foreign(pattern string) string {
	if !strings.ContainsAny(pattern, "({|:") {
		return ""
	}
	return foreign().FindString(Translate(pattern))
}

// ForeignFix says what to write instead.
const ForeignFix = "use *, **, ?, [a-z] and {a,b}; [(] matches a parenthesis itself"

func spellGroup(text string) string {
	sign, inside, _ := strings.Cut(strings.TrimSuffix(text, ")"), "(")
	choices := strings.ReplaceAll(inside, "|", ",")
	several := strings.Contains(inside, "|")
	switch {
	case sign == "?":
		return "{," + choices + "}"
	case sign == "@" && !several:
		return inside
	case sign == "@", sign == "" && several:
		return "{" + choices + "}"
	case sign == "+" && several && !strings.ContainsAny(inside, wildcards):
		return "{" + choices + "}" // As in *.+(js|ts), where nobody means a repetition.
	}
	return text
}

func spellRange(text string) string {
	first, last, _ := strings.Cut(strings.Trim(text, "{}"), "..")
	from, _ := strconv.Atoi(first)
	to, _ := strconv.Atoi(last)
	const most = 100
	if to <= from || to-from > most {
		return text
	}
	var choices []string
	for n := from; n <= to; n++ {
		digits := strconv.Itoa(n)
		choices = append(choices, strings.Repeat("0", max(len(first)-len(digits), 0))+digits)
	}
	return "{" + strings.Join(choices, ",") + "}"
}
