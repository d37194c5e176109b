package policy

import (
	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

// maxPlannedListed keeps a long backlog from filling every brief.
const maxPlannedListed = 5

// listTasks gives the active tasks but one, by id, then those of sibling worktrees, and then a few planned ones.
// It reads only those that it can show, and counts the rest in omitted.
func listTasks(r Reader, agent, except string, room *budget.Budget, omitted *int) []schemas.TaskSummary {
	holders := map[string]string{}
	for _, claim := range r.Claims(agent) {
		holders[claim.TaskID] = claim.Holder
	}
	var list []schemas.TaskSummary
	full := false
	offer := func(id string, summarise func() (schemas.TaskSummary, bool)) {
		if !full {
			summary, ok := summarise()
			if !ok {
				return
			}
			summary.Holder = holders[id]
			full = len(list) == schemas.MaxTasksListed || !room.Take(summary)
			if !full {
				list = append(list, summary)
				return
			}
		}
		*omitted++
	}

	for _, id := range r.ActiveTaskIDs() {
		if id != except {
			offer(id, func() (schemas.TaskSummary, bool) {
				t, _ := r.Task(id)
				if t == nil || !t.IsActive() {
					return schemas.TaskSummary{}, false
				}
				return task.Summary(r, t), true
			})
		}
	}
	for _, sibling := range task.InSiblings(r) {
		if !sibling.AlsoHere {
			offer(sibling.Task.ID, func() (schemas.TaskSummary, bool) {
				summary := task.Summary(r, sibling.Task)
				summary.Worktree = sibling.Worktree
				return summary, true
			})
		}
	}
	for i, id := range r.PlannedTaskIDs() {
		full = full || i == maxPlannedListed
		if id != except {
			offer(id, func() (schemas.TaskSummary, bool) {
				t, _ := r.Task(id)
				if t == nil || t.Lifecycle != schemas.Planned {
					return schemas.TaskSummary{}, false
				}
				return task.Summary(r, t), true
			})
		}
	}
	return list
}
