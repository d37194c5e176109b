package page

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools/status"
)

// maxJudged is how many notes one page opens for a filter by freshness, which no index can answer.
const maxJudged = 300

type notesView struct {
	Query, Path string
	Filters     []filter
	Notes       []noteRow
	Pager       pager
	Filtered    bool
}

type noteRow struct {
	schemas.Entry
	Ref schemas.Ref
}

// noteSearch is what the form asks for.
type noteSearch struct {
	text, path, status, freshness string
	kinds                         []schemas.Kind
	byID                          bool
}

func notes(r request) (any, error) {
	v := &notesView{Query: strings.TrimSpace(r.query.Get("q")), Path: strings.TrimSpace(r.query.Get("path"))}
	var faults []error
	choose := func(name, label, unset string, options ...option) string {
		f, err := r.filter(name, label, unset, options...)
		v.Filters = append(v.Filters, f)
		faults = append(faults, err)
		return f.Value
	}
	search := noteSearch{text: v.Query, path: v.Path, kinds: []schemas.Kind{schemas.KindNote, schemas.KindDeadend}}
	if kind := choose("kind", "Kind", "Any kind", option{string(schemas.KindNote), "Notes"}, option{string(schemas.KindDeadend), "Dead ends"}); kind != "" {
		search.kinds = []schemas.Kind{schemas.Kind(kind)}
	}
	search.status = choose("status", "Status", "Any status", optionsOf(status.Statuses(schemas.KindNote)...)...)
	search.freshness = choose("freshness", "Freshness", "Any freshness", optionsOf(schemas.Fresh, schemas.Stale, schemas.Uncited)...)
	search.byID = choose("order", "Order", "Best first", option{"id", "By id"}) != ""
	if err := errors.Join(faults...); err != nil {
		return nil, err
	}
	v.Filtered = search.text+search.path+search.status+search.freshness != "" || len(search.kinds) == 1

	refs, total := search.refs(r)
	from := r.from(min(total, len(refs)))
	to := from
	for ; to < len(refs) && len(v.Notes) < r.size && to < from+max(maxJudged, r.size); to++ {
		if row, found := noteRowOf(r, refs[to]); found && (search.freshness == "" || row.Freshness == search.freshness) {
			v.Notes = append(v.Notes, row)
		}
	}
	v.Pager = r.pager(from, to, total)
	switch {
	case to >= maxRanked && to == len(refs) && (to < total || search.text != ""):
		v.Pager.Next = ""
		v.Pager.Remark = fmt.Sprintf("This order ends at %d. Narrow the search, or list all by id.", maxRanked)
	case search.freshness != "" && to-from > len(v.Notes):
		v.Pager.Remark = fmt.Sprintf("%d of these are %s.", len(v.Notes), search.freshness)
	}
	return v, nil
}

// refs lists the notes to look at, at least as far as the page reaches, and counts them all.
func (q noteSearch) refs(r request) (refs []schemas.Ref, total int) {
	if q.text == "" && q.path == "" && (q.byID || q.freshness != "") {
		refs = q.every(r)
		return refs, len(refs)
	}
	query := schemas.Query{Text: q.text, Kinds: q.kinds, Statuses: status.Statuses(schemas.KindNote), Limit: maxRanked}
	if q.status != "" {
		query.Statuses = []string{q.status}
	}
	if q.path != "" {
		path, _ := r.Files.Clean(q.path)
		query.Places = scope.Places(r.Files, []string{path})
	}
	if q.text == "" && q.freshness == "" && !q.byID {
		query.Limit = min(r.from(maxRanked)+r.size, maxRanked)
	}
	found := r.Catalog.Find(query)
	for _, card := range found.Cards {
		refs = append(refs, card.Ref)
	}
	if q.byID {
		slices.SortFunc(refs, func(a, b schemas.Ref) int { return strings.Compare(a.ID, b.ID) })
	}
	return refs, found.Total
}

// every lists by id. Of the verified notes, the stale ones are known without opening any, so those come first and the rest not at all.
func (q noteSearch) every(r request) (refs []schemas.Ref) {
	statuses := []string{q.status}
	if q.freshness == schemas.Stale {
		if q.status == "" || q.status == schemas.Verified {
			refs = slices.DeleteFunc(r.Cites.StaleNotes(), func(ref schemas.Ref) bool { return !slices.Contains(q.kinds, ref.Kind) })
		}
		statuses = slices.DeleteFunc(status.Statuses(schemas.KindNote), func(name string) bool {
			return name == schemas.Verified || q.status != "" && q.status != name
		})
	}
	for _, name := range statuses {
		for _, kind := range q.kinds {
			ids := r.Catalog.Listed(kind, name)
			refs = slices.Grow(refs, len(ids))
			for _, id := range ids {
				refs = append(refs, schemas.Ref{Kind: kind, ID: id})
			}
		}
	}
	return refs
}

func noteRowOf(r request, ref schemas.Ref) (noteRow, bool) {
	note, _ := r.Note(ref.Kind, ref.ID)
	if note == nil {
		return noteRow{}, false
	}
	entry := knowledge.EntryOf(r.Facts(), note)
	entry.Text = plain.Cut(entry.Text, r.chars)
	entry.Paths = note.Paths
	return noteRow{entry, ref}, true
}
