package policy

import (
	"slices"

	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// judgeTaskless answers a call to finish that names no task. It gives nil if the call may mean one all the same.
func judgeTaskless(r Reader, request gate.Request) *gate.Verdict {
	if request.Intent != schemas.Complete || len(task.Broken(r)) > 0 {
		return nil
	}
	// The task that the call would mean is set aside only if it is another branch's.
	if t := task.Unnamed(r, request.Agent); t != nil && t.Git.Branch == r.Git().Branch {
		return nil
	}
	work := task.WorkOnBranch(r)
	if slices.ContainsFunc(r.ActiveTasks(), work.MayBelongTo) {
		return nil
	}
	verdict := gate.JudgeBranch(r, work, request)
	if active := r.ActiveTaskIDs(); len(active) > 0 {
		verdict.Warnings = append(verdict.Warnings, "No active task writes these files, so none was judged ("+plain.Some(active, 3)+"). To judge one, pass its taskId.")
	}
	return verdict
}
