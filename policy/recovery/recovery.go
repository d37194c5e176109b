// Package recovery decides what a restore brings back.
package recovery

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// Wants reports whether a request is about this lost work.
func Wants(request schemas.RestoreRequest, lost schemas.LostRecord) bool {
	named := len(request.Refs) == 0 || slices.Contains(request.Refs, lost.Ref)
	fromThere := request.Worktree == "" || lost.Worktree == request.Worktree
	return named && fromThere
}

// Order puts the oldest lost work first, so that the newest of one record wins.
func Order(a, b schemas.LostRecord) int { return a.At.Compare(b.At) }

// Reverts gives the named records that go back to a revision of history, since no lost work stands for them.
func Reverts(request schemas.RestoreRequest, lost []schemas.LostRecord) []schemas.Ref {
	if request.Action != schemas.RestoreRestored || request.Worktree != "" {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(request.Refs), func(ref schemas.Ref) bool {
		return slices.ContainsFunc(lost, func(work schemas.LostRecord) bool { return work.Ref == ref })
	})
}
