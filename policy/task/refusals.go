package task

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/schemas/plain"
)

// fillers are the words of a text that only fills a field, such as "true" or "no waiver needed".
var fillers = strings.Fields(`true false yes no ok okay none null nil not n a na is x xx xxx string text todo tbd unknown empty
	waive waived waiver skip skipped force reason needed required necessary applicable given provided specified`)

// deniesWaiver matches a text that says that there is no waiver, and then explains why.
var deniesWaiver = lazy.Regexp(`(?i)^\W*(no waiver\b|(none|null|n/a|(not|none) (needed|required|applicable))\s*([-–—:;,.(]|since\b|because\b|as\b))`)

// CheckReason refuses a waiver's or a skip's reason that says nothing.
func CheckReason(field, reason string) error {
	words := strings.FieldsFunc(strings.ToLower(reason), func(c rune) bool { return !unicode.IsLetter(c) })
	saysSomething := slices.ContainsFunc(words, func(word string) bool { return len(word) > 1 && !slices.Contains(fillers, word) })
	if saysSomething && (field != "waiver" || !deniesWaiver().MatchString(reason)) {
		return nil
	}
	return schemas.BadInput(field, fmt.Sprintf("%q is not a reason", plain.Cut(reason, lineChars)), "say why, or leave it out")
}

// CheckCase refuses an id that differs from another task's only in letter case: macOS and Windows would keep one file for the two.
func CheckCase(id string, others []string) error {
	at := slices.IndexFunc(others, func(other string) bool { return strings.EqualFold(other, id) })
	if at < 0 || slices.Contains(others, id) {
		return nil
	}
	return schemas.BadInput("taskId", fmt.Sprintf("%q differs from the task %q only in letter case", id, others[at]), "use that id for that task, or choose another")
}
