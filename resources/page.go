package resources

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/schemas"
)

const (
	pageEntries = schemas.MaxTasksListed
	// pageChars is under the largest result that the agent clients pass on whole.
	pageChars = 32_000
)

// pageOfKind pages records by id. The cursor is the last id given, so records that come and go meanwhile shift nothing.
// The first page also names the kind's broken files.
func pageOfKind[T any](r request, kind schemas.Kind, entry func(id string) *T) *schemas.Page[T] {
	ids := r.listed(kind)
	start, found := slices.BinarySearch(ids, r.cursor)
	if found {
		start++
	}
	result := page(r, ids[start:], len(ids), entry, func(id string) string { return id })
	for _, problem := range r.Catalog.Problems() {
		if r.cursor == "" && len(result.Problems) < pageEntries && problem.Concerns(kind) {
			result.Problems = append(result.Problems, problem)
		}
	}
	return result
}

// page holds the entries that fit, and always the first, so that paging ends. A nil entry is passed over.
func page[Key, T any](r request, keys []Key, total int, entry func(Key) *T, cursor func(Key) string) *schemas.Page[T] {
	result := &schemas.Page[T]{Total: total}
	room := budget.New(pageChars)
	for at, key := range keys {
		value := entry(key)
		if value == nil {
			continue
		}
		if fits := room.Take(value); len(result.Entries) == pageEntries || !fits && len(result.Entries) > 0 {
			result.Next = r.after(cursor(keys[at-1]))
			break
		}
		result.Entries = append(result.Entries, *value)
	}
	return result
}

func (r request) after(cursor string) string {
	next := *r.uri
	query := r.uri.Query()
	query.Set("cursor", cursor)
	next.RawQuery = strings.ReplaceAll(query.Encode(), "+", "%20") // A URI template knows no plus for a space.
	return next.String()
}
