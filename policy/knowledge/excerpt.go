package knowledge

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/schemas/redact"
	"github.com/cairn/cairn/schemas/terms"
)

const (
	cutRemark = "cut short: recall its id"
	// shortestExcerpt is the least that is worth reading.
	shortestExcerpt = 40
	// linksKept is how many cites or paths an entry keeps when it must shrink.
	linksKept = 3
)

// fit shortens an entry until it costs at most limit, or can get no shorter.
func fit(entry schemas.Entry, query string, limit int) schemas.Entry {
	if budget.Cost(entry) <= limit {
		return entry
	}
	entry.Cites = entry.Cites[:min(len(entry.Cites), linksKept)]
	entry.Paths = entry.Paths[:min(len(entry.Paths), linksKept)]
	markCut(&entry)
	whole := entry.Text
	entry.Text = ""
	frame := budget.Cost(entry)
	for chars := limit - frame; ; {
		entry.Text = excerpt(whole, query, max(chars, shortestExcerpt))
		cost := budget.Cost(entry)
		if cost <= limit || chars <= shortestExcerpt {
			return entry
		}
		// Escapes made the text cost more than its length.
		chars = min(chars, utf8.RuneCountInString(entry.Text))*(limit-frame)/(cost-frame) - 1
	}
}

// shorten cuts an entry's text to so many characters.
func shorten(entry schemas.Entry, query string, chars int) schemas.Entry {
	if short := excerpt(entry.Text, query, chars); short != entry.Text {
		entry.Text = short
		markCut(&entry)
	}
	return entry
}

func markCut(entry *schemas.Entry) {
	if !strings.HasSuffix(entry.Remark, cutRemark) {
		addRemark(entry, cutRemark)
	}
}

// excerpt keeps the start of a text, which says what it is about, and the later passage that has most of the query's words.
func excerpt(text, query string, chars int) string {
	text, _ = redact.Text(text) // A passage could start between a secret and the name that gives it away.
	length := utf8.RuneCountInString(text)
	if length <= chars {
		return text
	}
	if query == "" {
		return plain.Cut(text, chars)
	}
	head := chars / 3
	bytesOf := func(chars int) int { return chars * len(text) / length }
	start := bestPassage(text, terms.Meaning(query), bytesOf(head), bytesOf(chars-head)*2/3)
	if start < 0 {
		return plain.Cut(text, chars)
	}
	// A few words before the first match make it readable.
	lead := max(start-bytesOf(chars-head)/4, 0)
	if space := strings.IndexAny(text[lead:start], " \n"); space >= 0 {
		lead += space + 1
	}
	for !utf8.RuneStart(text[lead]) && lead < start {
		lead++
	}
	if utf8.RuneCountInString(text[:lead]) <= head {
		return plain.Cut(text, chars)
	}
	return plain.Cut(text, head) + " " + plain.Cut(text[lead:], chars-head-1)
}

// bestPassage gives where the passage starts that has most of the words that the text's head lacks, or -1.
func bestPassage(text string, words terms.Set, head, width int) int {
	var hits []terms.Term
	for term := range terms.Of(text) {
		if !words.Has(term) {
			continue
		}
		if term.Start < head {
			delete(words, term.Hash)
		} else {
			hits = append(hits, term)
		}
	}
	start, most := -1, 0
	for i, first := range hits {
		var inside []uint64
		for _, hit := range hits[i:] {
			if hit.Start-first.Start > width {
				break
			}
			if !slices.Contains(inside, hit.Hash) {
				inside = append(inside, hit.Hash)
			}
		}
		if len(inside) > most {
			start = first.Start
			most = len(inside)
		}
		if most == len(words) {
			break
		}
	}
	return start
}

// ceiling is never less than what the entries cost, and is far quicker to work out than encoding them.
func ceiling(entries []schemas.Entry) int {
	const keys, marks, worstByte = 110, 3, 8
	total := 0
	for _, entry := range entries {
		total += keys
		for _, texts := range [][]string{{entry.ID, entry.Kind, entry.Text, entry.Status, entry.Freshness, entry.Branch, entry.Remark}, entry.Paths, entry.Cites} {
			for _, text := range texts {
				total += len(text) + marks
				for _, c := range []byte(text) {
					if c < ' ' || c > '~' || c == '"' || c == '\\' {
						total += worstByte
					}
				}
			}
		}
	}
	return total
}

// fitAll shares a budget out so that as many entries as can fit do, the short ones whole.
func fitAll(entries []schemas.Entry, query string, room int) []schemas.Entry {
	if ceiling(entries) <= room {
		return entries
	}
	costs := make([]int, len(entries))
	total := 0
	for i, entry := range entries {
		costs[i] = budget.Cost(entry)
		total += costs[i]
	}
	if total <= room {
		return entries
	}
	share, left := 0, room
	for i, cost := range slices.Sorted(slices.Values(costs)) {
		share = left / (len(costs) - i)
		if cost > share {
			break
		}
		left -= cost
	}
	// An entry that cannot shrink to its share may still be cheaper whole than with the remark of a cut.
	for i, entry := range entries {
		if costs[i] > share {
			short := fit(entry, query, share)
			if cost := budget.Cost(short); cost < costs[i] {
				entries[i], costs[i] = short, cost
			}
		}
		room -= costs[i]
		if room < 0 {
			return entries[:i]
		}
	}
	return entries
}
