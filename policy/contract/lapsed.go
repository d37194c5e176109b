package contract

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// Matcher tells whether a pattern matches any file.
type Matcher interface {
	NamesAFile(pattern string) bool
}

// Scope is the paths that an approval writes: without those that git's renames have replaced.
func Scope(item *schemas.Item) []string {
	return slices.DeleteFunc(slices.Clone(item.Paths), func(pattern string) bool { return slices.Contains(item.Renamed, pattern) })
}

// ScopeChanged reports whether an approved copy's source now applies it to other files than the approval covers.
func ScopeChanged(item *schemas.Item) bool {
	return item.Rescoped && !schemas.SameSet(Scope(item), item.Approval.Paths)
}

// Unmatched lists the patterns of an item's scope that match no file.
func Unmatched(files Matcher, item *schemas.Item) []string {
	return append([]string(nil), slices.DeleteFunc(Scope(item), files.NamesAFile)...)
}

// Lapsed lists the patterns of an item in force that have ceased to match. Those that were approved with no match are settled.
func Lapsed(files Matcher, item *schemas.Item) []string {
	if item.Standing != schemas.Approved {
		return nil
	}
	return slices.DeleteFunc(Scope(item), func(pattern string) bool {
		return slices.Contains(item.Unmatched, pattern) || files.NamesAFile(pattern)
	})
}

// Lapses describes each item that has such patterns.
func Lapses(files Matcher, contract *schemas.Contract) (problems []schemas.Problem) {
	for _, item := range contract.Items {
		if lapsed := Lapsed(files, item); len(lapsed) > 0 {
			problems = append(problems, schemas.Problem{
				Path: schemas.KindRule.Path(item.ID), Code: "scope-lapsed", Cause: "no file matches " + strings.Join(lapsed, ", ") + " any more",
				Fix: "correct its paths, or run " + command("approve", item.ID) + " to keep them, or " + command("reject", item.ID),
			})
		}
	}
	return problems
}
