package task

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Picker is what choosing and judging a task together need.
type Picker interface {
	Reader
	Chooser
}

// Unclaimed gives the open tasks that await nothing and that nobody holds, in the order to take
// them up: active before planned, those with no open decision first, and then the oldest.
func Unclaimed(r Picker, agent string) []*schemas.Task {
	held := map[string]bool{}
	for _, claim := range r.Claims(agent) {
		held[claim.TaskID] = true
	}
	return append(unclaimedOf(r, r.ActiveTaskIDs(), held), unclaimedOf(r, r.PlannedTaskIDs(), held)...)
}

func unclaimedOf(r Picker, ids []string, held map[string]bool) []*schemas.Task {
	var free []*schemas.Task
	undecided := map[string]int{}
	for _, id := range ids {
		if t, _ := r.Task(id); t != nil && !t.IsClosed() && !held[id] && len(Waits(r, t)) == 0 {
			open, _ := Decisions(r, t)
			free = append(free, t)
			undecided[id] = min(len(open), 1)
		}
	}
	slices.SortStableFunc(free, func(a, b *schemas.Task) int {
		return cmp.Or(undecided[a.ID]-undecided[b.ID], a.CreatedAt.Compare(b.CreatedAt))
	})
	return free
}

// Claimer also knows the other worktrees' versions of a task.
type Claimer interface {
	Picker
	SiblingVersions(id string) []schemas.SiblingTask
}

// ToClaim gives the task of this name or, with none, the one that brief would resume.
func ToClaim(r Claimer, name, agent string) (*schemas.Task, error) {
	if name == "" {
		if t := Unnamed(r, agent); t != nil {
			return t, nil
		}
		return nil, schemas.BadInput("taskId", fmt.Sprintf("%d tasks are active, and none is named", len(r.ActiveTaskIDs())), "name one that `cairn brief` lists, or pass --next")
	}
	id := IDOf(r, name)
	if t, problem := r.Task(id); t == nil && problem == nil && len(r.SiblingVersions(id)) > 0 {
		return nil, schemas.BadInput("taskId", fmt.Sprintf("task %q is only in another worktree", id), "run `cairn adopt "+plain.ShellWord(id)+"` first")
	}
	t, err := Named(r, id, "create it with `cairn checkpoint --title`")
	if err == nil && t.IsClosed() {
		return nil, schemas.BadInput("taskId", fmt.Sprintf("task %q is %s", t.ID, t.Lifecycle), "reopen it with `cairn checkpoint --lifecycle active`, or pick another")
	}
	return t, err
}

// NextToClaim gives the unclaimed tasks in turn, but for those that another worktree has finished and not yet merged.
func NextToClaim(r Claimer, agent string) iter.Seq[*schemas.Task] {
	return func(yield func(*schemas.Task) bool) {
		for _, t := range Unclaimed(r, agent) {
			if ClosedElsewhere(r.SiblingVersions(t.ID), t) == nil && !yield(t) {
				return
			}
		}
	}
}

// ToRelease gives the id of the task of this name or, with none, of the caller's only claim. It is "" if they hold none.
// A claimed task's file need not exist.
func ToRelease(r Chooser, name, agent string) (string, error) {
	claims := r.Claims(agent)
	if name != "" {
		id := IDOf(r, name)
		claimed := slices.ContainsFunc(claims, func(claim schemas.Claim) bool { return claim.TaskID == id })
		if t, problem := r.Task(id); !claimed && t == nil && problem == nil {
			return "", Unknown(r, id, "see `cairn claim --list`")
		}
		return id, nil
	}
	var own []string
	for _, claim := range claims {
		if claim.Mine {
			own = append(own, claim.TaskID)
		}
	}
	if len(own) > 1 {
		return "", schemas.BadInput("taskId", "you hold several claims", "name one of "+plain.Some(own, 8))
	}
	return cmp.Or(own...), nil
}
