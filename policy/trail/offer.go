package trail

import (
	"slices"
	"time"

	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

const (
	// Considered is how many of the latest trails may be offered.
	Considered = 8
	maxOffers  = 3
	// liveFor is how long a conversation may go without an event and still be at work. A client that is killed tells no hook.
	liveFor      = 10 * time.Minute
	summaryChars = 120
)

// Overtaken picks this worktree's trails that would be offered but for a later commit, which may be of other work.
func Overtaken(trails []schemas.Trail, here Place) []schemas.Trail {
	return slices.DeleteFunc(slices.Clone(trails), func(t schemas.Trail) bool {
		return t.Worktree != here.Worktree || len(t.Edited) == 0 || unfinished(t, here.Git.Commit)
	})
}

// Offer chooses, from trails that come latest first, those whose work is unfinished. Own is the caller's trail,
// and uncommitted are the ids of the overtaken trails whose edits no commit has taken in.
func Offer(trails []schemas.Trail, own string, uncommitted []string, here Place, now time.Time) []schemas.TrailSummary {
	var local, elsewhere []schemas.TrailSummary
	for _, t := range trails {
		takenUp := slices.ContainsFunc(trails, func(next schemas.Trail) bool {
			return next.Continues == t.ID && len(next.Edited) > 0 && next.Updated.After(t.Updated)
		})
		// A conversation that only said "go on" is about what the one before it was.
		if at := slices.IndexFunc(trails, func(earlier schemas.Trail) bool { return earlier.ID == t.Continues }); at >= 0 {
			t.Requests = slices.Concat(trails[at].Requests, t.Requests)
		}
		summary := Summary(t, here.Worktree, now)
		switch {
		case t.ID == own || takenUp:
		case t.Worktree == here.Worktree && unfinished(t, here.Git.Commit), slices.Contains(uncommitted, t.ID):
			local = append(local, summary)
		case t.Worktree != here.Worktree && t.InTurn && len(t.Edited) > 0:
			elsewhere = append(elsewhere, summary)
		}
	}
	offers := slices.Concat(local, elsewhere)
	return offers[:min(len(offers), maxOffers)]
}

// unfinished holds for a turn that never ended, and for work that no commit has followed.
func unfinished(t schemas.Trail, head string) bool {
	open := slices.ContainsFunc(t.Todos, func(todo schemas.Todo) bool { return todo.Status != "completed" && todo.Status != "cancelled" })
	switch {
	case t.InTurn || t.Cause != "":
		return true
	case len(t.Edited) > 0:
		return open || t.EditedOn == head
	default:
		return t.Base.Commit == head && (open || t.Plan != "" || t.Failure != nil && !t.Failure.Mended)
	}
}

// Summary is a trail in one line, as it looks from a worktree.
func Summary(t schemas.Trail, worktree string, now time.Time) schemas.TrailSummary {
	idle := max(now.Sub(t.Updated), 0)
	summary := schemas.TrailSummary{ID: t.ID, Client: t.Client, State: schemas.TrailStopped, Cause: t.Cause, Age: task.Elapsed(idle), Edited: len(t.Edited)}
	switch {
	case t.Cause != "":
		summary.State = schemas.TrailCutOff
	case !t.Ended && idle < liveFor:
		summary.State = schemas.TrailLive
	case t.InTurn:
		summary.State = schemas.TrailCutOff
	}
	if t.Worktree != worktree {
		summary.Worktree = t.Worktree
	}
	// "Yes, go on" says nothing of the work, so the last request of some length stands for it.
	const telling = 25
	for _, request := range t.Requests {
		if summary.Request == "" || len(request) >= telling {
			summary.Request = plain.Cut(plain.Line(request), summaryChars)
		}
	}
	return summary
}
