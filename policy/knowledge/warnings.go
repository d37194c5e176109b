package knowledge

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/terms"
)

const (
	maxWarnings        = 3
	deadendsConsidered = 8
	warningChars       = 600
)

// Warnings gives the dead ends that a plan would repeat, or whose error is in errorText. Stale ones come last.
func Warnings(r Reader, plans []string, errorText string) []schemas.Entry {
	var warnings []schemas.Entry
	seen := map[string]bool{}
	consider := func(text, remark string, matches func(*schemas.Note) bool) {
		if text == "" || len(warnings) >= maxWarnings {
			return
		}
		query := schemas.Query{Text: text, Kinds: []schemas.Kind{schemas.KindDeadend}, Statuses: shownStatuses(r), Siblings: true, Limit: deadendsConsidered}
		for _, card := range r.Find(query).Cards {
			if l, shown := listingOf(r, card); shown && !seen[card.ID] && matches(l.note) {
				seen[card.ID] = true
				entry, _ := l.judged(r)
				addRemark(&entry, remark)
				warnings = append(warnings, shorten(entry, "", warningChars))
			}
		}
	}

	printed := readOutput(errorText)
	consider(printed.text, "it had the same error", func(note *schemas.Note) bool {
		return printed.repeats(readOutput(cmp.Or(note.Error, note.Text)))
	})
	for _, plan := range plans {
		planned := subject(plan)
		consider(plan, "the plan resembles it", func(note *schemas.Note) bool {
			return resembles(planned, cmp.Or(note.Attempt, note.Text))
		})
	}
	staleLast(warnings)
	return warnings[:min(len(warnings), maxWarnings)]
}

// resembles holds when a plan names most of an attempt, or its means and little besides. Sharing a topic is not enough.
func resembles(plan terms.Set, tried string) bool {
	attempt := subject(tried)
	shared := plan.Shared(attempt)
	ofPlan := float64(shared) / float64(len(plan))
	ofAttempt := float64(shared) / float64(len(attempt))
	switch {
	case ofPlan >= 0.75 && ofAttempt >= 0.3 && plan.Has(means(tried, attempt)):
		return true
	case shared <= 2:
		return ofAttempt == 1 && (shared == 2 || len(plan) <= 3)
	case shared == 3:
		return ofAttempt >= 0.6
	default:
		return ofAttempt >= 0.6 || ofAttempt+ofPlan >= 1
	}
}

// means is the first word of an attempt's subject, which mostly says how it went about things.
func means(tried string, attempt terms.Set) terms.Term {
	for term := range terms.Of(tried) {
		if attempt.Has(term) {
			return term
		}
	}
	return terms.Term{}
}

func staleLast(entries []schemas.Entry) {
	rank := func(entry schemas.Entry) int {
		if entry.Freshness == schemas.Stale {
			return 1
		}
		return 0
	}
	slices.SortStableFunc(entries, func(a, b schemas.Entry) int { return cmp.Compare(rank(a), rank(b)) })
}

// AfterRuns finds the recorded attempts that ended in the same errors as these runs.
func AfterRuns(r Reader, results []schemas.RunResult) (entries []schemas.Entry) {
	for _, result := range results {
		if result.Met || result.Output+result.Stderr == "" || result.Reason == schemas.ReasonCancelled {
			continue
		}
		for _, entry := range Warnings(r, nil, result.Output+"\n"+result.Stderr) {
			if !slices.ContainsFunc(entries, func(known schemas.Entry) bool { return known.ID == entry.ID }) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}
