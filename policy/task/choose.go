package task

import (
	"fmt"
	"slices"

	"github.com/agnivade/levenshtein"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Chooser is what choosing a task needs.
type Chooser interface {
	Task(id string) (*schemas.Task, *schemas.Problem)
	ActiveTaskIDs() []string
	PlannedTaskIDs() []string
	Claims(agent string) []schemas.Claim
	LostWork() []schemas.Problem
	SiblingVersions(id string) []schemas.SiblingTask
	TasksThatAre(schemas.Lifecycle) []*schemas.Task
	Problems() []schemas.Problem
}

// Finder reads a task by its id.
type Finder interface {
	Task(id string) (*schemas.Task, *schemas.Problem)
}

// IDOf gives the id that any form of a task's name means.
func IDOf(r Finder, name string) string {
	return schemas.KindTask.IDOf(name, func(id string) bool {
		t, problem := r.Task(id)
		return t != nil || problem != nil
	})
}

// Named gives the task of a name. Otherwise is what the error suggests besides naming another.
func Named(r Chooser, name, otherwise string) (*schemas.Task, error) {
	id := IDOf(r, name)
	switch t, problem := r.Task(id); {
	case problem != nil:
		return nil, problem
	case t == nil:
		return nil, Unknown(r, id, otherwise)
	default:
		return t, nil
	}
}

// Broken lists the task files that cannot be used.
func Broken(r Chooser) []schemas.Problem {
	return slices.DeleteFunc(slices.Clone(r.Problems()), func(problem schemas.Problem) bool { return !problem.Concerns(schemas.KindTask) })
}

// Titled gives the tasks of a lifecycle that have this title.
func Titled(r Chooser, lifecycle schemas.Lifecycle, title string) []*schemas.Task {
	title = schemas.Gist(title)
	return slices.DeleteFunc(r.TasksThatAre(lifecycle), func(t *schemas.Task) bool { return schemas.Gist(t.Title) != title })
}

// Unnamed gives the task that a call with no taskId means: the one that the
// caller or its worktree has claimed, or the only active one. Among several it never guesses.
func Unnamed(r Chooser, agent string) *schemas.Task {
	var mine, here []string
	for _, claim := range r.Claims(agent) {
		if t, _ := r.Task(claim.TaskID); t == nil || !t.IsActive() {
			continue
		}
		if claim.Mine {
			mine = append(mine, claim.TaskID)
		}
		if claim.Here {
			here = append(here, claim.TaskID)
		}
	}
	candidates := mine
	if len(candidates) == 0 {
		candidates = here
	}
	if len(candidates) == 0 {
		candidates = r.ActiveTaskIDs()
	}
	if len(candidates) != 1 {
		return nil
	}
	if t, _ := r.Task(candidates[0]); t != nil && t.IsActive() {
		return t
	}
	return nil
}

// Unknown is the error for an id that no task has. It names the nearest active ones.
func Unknown(r Chooser, id, otherwise string) error {
	fix := otherwise
	if lost, found := Lost(r, id); found {
		return schemas.BadInput("taskId", fmt.Sprintf("there is no task %q, but %s", id, lost.Cause), lost.Fix)
	}
	if versions := r.SiblingVersions(id); len(versions) > 0 {
		return schemas.BadInput("taskId", fmt.Sprintf("there is no task %q here, but the worktree %s has it", id, versions[0].Worktree),
			fmt.Sprintf("if you work there, pass its folder as project; to go on with it here, run `cairn adopt %s`", plain.ShellWord(id)))
	}
	if ids := slices.Clone(r.ActiveTaskIDs()); len(ids) > 0 {
		id = plain.Cut(id, schemas.MaxIDBytes)
		distance := make(map[string]int, len(ids))
		for _, known := range ids {
			distance[known] = levenshtein.ComputeDistance(id, known)
		}
		slices.SortStableFunc(ids, func(a, b string) int { return distance[a] - distance[b] })
		fix = fmt.Sprintf("name an active task (%s), or %s", plain.Some(ids, 3), otherwise)
	}
	return schemas.BadInput("taskId", fmt.Sprintf("there is no task %q", id), fix)
}

// Lost finds uncommitted work on a task that git has taken from the files.
func Lost(r Chooser, id string) (schemas.Problem, bool) {
	for _, problem := range r.LostWork() {
		if problem.Path == schemas.KindTask.Path(id) {
			return problem, true
		}
	}
	return schemas.Problem{}, false
}

// OfBranch gives the tasks that a pull request is about: the recent ones that were last saved on its branch or, with none, the active ones.
func OfBranch(branch string, recent, active []*schemas.Task) []*schemas.Task {
	recent = slices.DeleteFunc(slices.Clone(recent), func(t *schemas.Task) bool { return t.Git.Branch != branch })
	if len(recent) == 0 {
		return active
	}
	return recent
}
