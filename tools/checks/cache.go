package checks

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/results"
)

// Cleared is the result of `cairn cache clear`.
type Cleared struct {
	Removed int `json:"removed"`
}

// ListCache lists this worktree's results, the last used first.
func ListCache(s *store.Snapshot) (results.Listing, error) { return s.Checks.Results().Own.List() }

// ClearCache removes the named results from this worktree or, with no names, all.
func ClearCache(s *store.Snapshot, names []string) (Cleared, error) {
	cache := s.Checks.Results().Own
	listing, err := cache.List()
	if err != nil {
		return Cleared{}, err
	}
	if len(names) == 0 {
		return Cleared{len(listing.Entries)}, cache.Clear()
	}
	var chosen []results.Entry
	for _, name := range names {
		found, err := entriesNamed(s, listing, name)
		if err != nil {
			return Cleared{}, err
		}
		chosen = append(chosen, found...)
	}
	return Cleared{len(chosen)}, cache.Remove(chosen)
}

// IsItem reports whether a name is that of a contract item or of one of its cases, and so of no entry.
func IsItem(s *store.Snapshot, name string) bool {
	_, err := Choose(s, []string{name}, "")
	return err == nil || s.Contract().Named(name) != nil
}

// ExplainEntry says what the last used entry of a name rests on.
func ExplainEntry(s *store.Snapshot, name string) (store.ExplainedEntry, error) {
	listing, err := ListCache(s)
	if err != nil {
		return store.ExplainedEntry{}, err
	}
	entries, err := entriesNamed(s, listing, name)
	if err != nil {
		return store.ExplainedEntry{}, err
	}
	return s.Checks.Results().Explain(entries[0]), nil
}

// entriesNamed finds entries by the start of their id, or by their check, case or namespace.
func entriesNamed(s *store.Snapshot, listing results.Listing, name string) (found []results.Entry, err error) {
	const shortestID = 6
	check := matrix.NewPlan(s.Contract(), s.Checks.Platform()).CaseName(name)
	for _, entry := range listing.Entries {
		byID := len(name) >= shortestID && strings.HasPrefix(entry.ID, name)
		if byID || entry.Of == name || entry.Of == check || strings.HasPrefix(entry.Of, check+"@") {
			found = append(found, entry)
		}
	}
	if len(found) == 0 {
		return nil, schemas.BadInput("ENTRY", fmt.Sprintf("nothing in the cache is called %q", name), "`cairn cache list` shows what there is")
	}
	return found, nil
}
