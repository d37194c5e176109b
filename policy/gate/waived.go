package gate

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// forgetRemoved takes the text of removed entries out of the gaps that a waiver covered, since it may have been private.
func forgetRemoved(before, after *schemas.Task) {
	if after.Completion == nil {
		return
	}
	completion := *after.Completion
	completion.Waived = slices.Clone(completion.Waived)
	kept := quotedInGaps(after)
	for _, text := range quotedInGaps(before) {
		if slices.Contains(kept, text) {
			continue
		}
		for i, gap := range completion.Waived {
			completion.Waived[i].Detail = strings.ReplaceAll(gap.Detail, strconv.Quote(text), "(removed)")
		}
	}
	after.Completion = &completion
}

// quotedInGaps lists the texts of a task that a gap can quote.
func quotedInGaps(t *schemas.Task) []string {
	texts := append(slices.Clone(t.Pending), t.Awaiting)
	texts = append(texts, t.Completed...) // A step may have been done since its gap was waived.
	for i := range t.Decisions {
		texts = append(texts, questionOf(&t.Decisions[i]))
	}
	return texts
}

// questionOf is what the user is asked about an open decision.
func questionOf(decision *schemas.Decision) string {
	return cmp.Or(decision.Question, "Does this still hold: "+decision.Value)
}
