package policy

import (
	"slices"

	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// judgeTaskless answers a call to finish that names no task. It gives nil if the call may mean one all the same.
func judgeTaskless(r Reader, request gate.Request, caller Caller) *gate.Verdict {
	if request.Intent != schemas.Complete || caller.Task != "" || len(task.Broken(r)) > 0 {
		return nil
	}
	active := r.ActiveTaskIDs()
	if slices.ContainsFunc(r.Claims(caller.Agent), func(claim schemas.Claim) bool { return claim.Mine && slices.Contains(active, claim.TaskID) }) {
		return nil
	}
	work := task.WorkOnBranch(r)
	if !caller.Hooked && slices.ContainsFunc(r.ActiveTasks(), work.MayBelongTo) {
		return nil
	}
	verdict := gate.JudgeBranch(r, work, request)
	if len(active) > 0 {
		verdict.Warnings = append(verdict.Warnings, "No active task was judged ("+plain.Some(active, 3)+"). If this work is one's, pass its taskId.")
	}
	return verdict
}
