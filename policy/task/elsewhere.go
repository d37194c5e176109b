package task

import (
	"slices"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
)

// Worktree is one worktree's view of the project.
type Worktree interface {
	ChangeReader
	Task(id string) (*schemas.Task, *schemas.Problem)
}

// WorkedElsewhere gives the position among others of a worktree in which the work seems to have been done, or -1.
// That is one with a later version of the task or, if there is nothing here to judge, one that changed the task's files.
// The task is nil for work that has none.
func WorkedElsewhere(here Worktree, others []Worktree, t *schemas.Task) int {
	if t == nil {
		if len(WorkOnBranch(here).Changed) > 0 {
			return -1
		}
		return slices.IndexFunc(others, func(there Worktree) bool { return len(WorkOnBranch(there).Changed) > 0 })
	}

	later := slices.IndexFunc(others, func(there Worktree) bool {
		version, _ := there.Task(t.ID)
		return version != nil && version.IsActive() && version.Revision > t.Revision
	})
	if later >= 0 {
		return later
	}
	paths := t.WritePaths()
	touches := func(changed []string) bool { return len(changed) > 0 && scope.Applies(paths, changed) }
	changed, err := Changes(here, t, t.BaseCommit)
	if err != nil || touches(changed) { // Where the changes are unknown, every check counts.
		return -1
	}
	return slices.IndexFunc(others, func(there Worktree) bool { return touches(WorkOnBranch(there).Changed) })
}
