package knowledge

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/schemas"
)

// verifiedBoost puts a verified note before an unreviewed one that matches about as well.
const verifiedBoost = 1.25

// recalledStatuses are those of the records of any kind that an agent may find.
func recalledStatuses(r Reader) []string {
	statuses := append(shownStatuses(r), string(schemas.Approved), string(schemas.Active), string(schemas.Planned), string(schemas.Completed), string(schemas.Cancelled))
	if !r.Settings().HideCandidates {
		statuses = append(statuses, string(schemas.Proposed), string(schemas.Edited))
	}
	return statuses
}

// Search gives the best records for a query, or with none the newest, in so many characters.
// Its input is clean, and has a limit.
func Search(r Reader, in schemas.RecallInput, room int) ([]schemas.Entry, schemas.RecallOmitted) {
	query := schemas.Query{Text: in.Query, Statuses: recalledStatuses(r), Siblings: true, Limit: in.Limit + 1}
	if in.Kind != "" {
		query.Kinds = []schemas.Kind{in.Kind}
	}
	if len(in.Paths) > 0 {
		query, _ = within(r, query, in.Paths)
		query.ProjectWide = in.Query != ""
	}
	cards := r.Find(query).Cards
	if len(in.Paths) > 0 {
		cards = distinct(cards, matching(r, query, movedInto(r, query, in.Paths)))
	}
	if len(in.Paths) > 0 && in.Query == "" && len(cards) <= in.Limit {
		query.Places, query.ProjectWide = nil, true
		cards = distinct(cards, r.Find(query).Cards)
	}
	slices.SortStableFunc(cards, func(a, b schemas.Card) int { return cmp.Compare(weighed(b), weighed(a)) })

	entries := make([]schemas.Entry, 0, min(len(cards), in.Limit))
	seen := map[schemas.Ref]bool{}
	for len(cards) > 0 && len(entries) < in.Limit {
		card := cards[0]
		cards = cards[1:]
		if seen[card.Ref] {
			continue
		}
		seen[card.Ref] = true
		if entry, rivals, shown := entryFor(r, card); shown {
			entries = append(entries, entry)
			cards = slices.Insert(cards, 0, slices.DeleteFunc(rivals, func(rival schemas.Card) bool { return in.Kind != "" && rival.Kind != in.Kind })...)
		}
	}
	staleLast(entries)
	fitted := fitAll(entries, in.Query, room)
	more := slices.ContainsFunc(cards, func(card schemas.Card) bool { return !seen[card.Ref] })
	return fitted, schemas.RecallOmitted{Results: len(entries) - len(fitted), More: more}
}

// matching keeps those of some notes that match a query's text, whatever their scope, and scores them.
func matching(r Reader, query schemas.Query, cards []schemas.Card) []schemas.Card {
	if query.Text == "" || len(cards) == 0 {
		return cards
	}
	var former []string
	for _, card := range cards {
		former = append(former, card.Scope...)
	}
	query, _ = within(r, query, former)
	return slices.DeleteFunc(r.Find(query).Cards, func(found schemas.Card) bool {
		return !slices.ContainsFunc(cards, func(card schemas.Card) bool { return card.Ref == found.Ref })
	})
}

func weighed(card schemas.Card) float64 {
	if card.Status == schemas.Verified || card.Status == string(schemas.Approved) {
		return card.Score * verifiedBoost
	}
	return card.Score
}

// entryFor reads a record of any kind from the disk, and says whether it may be shown.
func entryFor(r Reader, card schemas.Card) (entry schemas.Entry, rivals []schemas.Card, shown bool) {
	switch card.Kind {
	case schemas.KindTask:
		if task, _ := r.Task(card.ID); task != nil {
			return taskEntry(task), nil, true
		}
	case schemas.KindRule:
		if item := r.Item(card.ID); item != nil {
			return itemEntry(r, item), nil, slices.Contains(recalledStatuses(r), string(item.Standing))
		}
	default:
		if l, shown := listingOf(r, card); shown {
			entry, rivals = l.judged(r)
			return entry, rivals, true
		}
	}
	return entry, nil, false
}

func taskEntry(task *schemas.Task) schemas.Entry {
	lines := slices.Concat([]string{task.Title, labelled("Next", task.NextAction)}, task.Account())
	return schemas.Entry{
		ID: task.ID, Kind: string(schemas.KindTask), Status: string(task.LifecycleOrActive()), Freshness: schemas.Uncited,
		Text: strings.Join(slices.DeleteFunc(lines, func(line string) bool { return line == "" }), "\n"),
	}
}

func itemEntry(r Reader, item *schemas.Item) schemas.Entry {
	entry := schemas.Entry{ID: item.ID, Text: item.Text, Status: string(item.Standing), Freshness: schemas.Uncited, Paths: item.Paths, Cites: item.Sources, Remark: "not in force"}
	if item.Standing == schemas.Approved {
		entry = contract.RuleOf(r, item).Entry()
	}
	entry.Kind = string(schemas.KindRule)
	return entry
}
