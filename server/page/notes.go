package page

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools/status"
)

// batchName is the parameter that says how many notes come before those that a filter by freshness opens.
const batchName = "batch"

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
	if search.freshness != "" {
		refs, v.Pager = search.pageByFreshness(r, refs)
	} else {
		refs, v.Pager = pageOf(r, refs)
		v.Pager = r.pager(v.Pager.First-1, v.Pager.Last, total)
		if !search.listsAll() && v.Pager.Last >= maxRanked && (v.Pager.Last < total || search.text != "") {
			v.Pager.Next = ""
			v.Pager.Remark = fmt.Sprintf("This order ends at %d. Narrow the search, or list all by id.", maxRanked)
		}
	}
	for _, ref := range refs {
		if row, found := noteRowOf(r, ref); found {
			v.Notes = append(v.Notes, row)
		}
	}
	return v, nil
}

// pageByFreshness opens the notes, a batch at a time, and counts those that match.
func (q noteSearch) pageByFreshness(r request, refs []schemas.Ref) ([]schemas.Ref, pager) {
	start, _ := strconv.Atoi(r.query.Get(batchName))
	start = min(max(start, 0), len(refs))
	end := min(start+maxOpened, len(refs))
	matching, p := pageOf(r, slices.DeleteFunc(slices.Clone(refs[start:end]), func(ref schemas.Ref) bool {
		row, found := noteRowOf(r, ref)
		return !found || row.Freshness != q.freshness
	}))
	if end-start < len(refs) {
		p.Remark = fmt.Sprintf("That is among notes %s to %s of %s.", number(start+1), number(end), number(len(refs)))
	}
	if p.Next == "" && end < len(refs) {
		p.Next = r.with(batchName, strconv.Itoa(end))
	}
	return matching, p
}

// listsAll reports whether the order is by id over the whole store, which has no limit.
func (q noteSearch) listsAll() bool {
	return q.text == "" && q.path == "" && (q.byID || q.freshness != "")
}

// refs lists the notes to look at, at least as far as the page reaches, and counts them all.
func (q noteSearch) refs(r request) (refs []schemas.Ref, total int) {
	if q.listsAll() {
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
	refs, total = r.find(query)
	if q.byID {
		slices.SortFunc(refs, func(a, b schemas.Ref) int { return strings.Compare(a.ID, b.ID) })
	}
	return refs, total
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
