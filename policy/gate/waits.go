package gate

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

func dependencies(v *Verdict) {
	const drop = "take it out of dependsOn with checkpoint's `remove`"
	if cycle := task.Cycle(v.r, v.Task); cycle != nil {
		v.hold(schemas.Blocked, "dependency-cycle", "the dependencies form a cycle: "+strings.Join(cycle, " -> "), "choose one link and "+drop)
	}
	for _, id := range v.Task.DependsOn {
		switch dependency, problem := v.r.Task(id); {
		case problem != nil:
			v.broken("dependency-invalid", problem)
		case dependency == nil:
			v.hold(schemas.Blocked, "dependency-missing", fmt.Sprintf("it depends on task %s, which does not exist here", id), "bring that task back, or "+drop, id)
		case dependency.Lifecycle == schemas.Cancelled:
			v.hold(schemas.Blocked, "dependency-cancelled", fmt.Sprintf("it depends on task %s, which was cancelled", id), "reopen that task, or "+drop, id)
		case !dependency.IsClosed():
			v.hold(schemas.Awaiting, "dependency-open", fmt.Sprintf("it depends on task %s, which is not finished", id), fmt.Sprintf("wait until task %s has lifecycle: completed", id), id)
		default:
			for _, path := range task.ChangedFiles(dependency) {
				if v.r.File(path).Denied == schemas.DeniedOutside {
					v.escapes(path, "task "+id)
				}
			}
		}
	}
}

func outsideWork(v *Verdict) {
	if work := v.Task.Awaiting; work != "" {
		v.hold(schemas.Awaiting, "work-under-way", fmt.Sprintf("it awaits %q", work), `when that has ended, checkpoint with remove: ["awaiting"]`, work)
	}
}

func claims(v *Verdict) {
	for _, claim := range v.r.Claims(v.Request.Agent) {
		if claim.TaskID == v.Task.ID && !claim.Mine {
			v.hold(schemas.Awaiting, "held-elsewhere", fmt.Sprintf("%s holds the task until %s", holder(claim), claim.ExpiresAt.UTC().Format(time.RFC3339)), claim.WayOn(), claim.Holder)
		}
	}
}

func holder(claim schemas.Claim) string {
	if claim.Branch == "" {
		return claim.Holder
	}
	return claim.Holder + " on " + claim.Branch
}

// overlaps warns where a live task writes the same files: one that is claimed, or active in a sibling worktree.
func overlaps(v *Verdict) {
	type live struct {
		task  *schemas.Task
		where string
	}
	others := map[string]live{}
	for _, sibling := range task.InSiblings(v.r) {
		others[sibling.Task.ID] = live{sibling.Task, "active in worktree " + sibling.Worktree}
	}
	for _, claim := range v.r.Claims(v.Request.Agent) {
		// The holder's own copy is the one that says what it is writing.
		other := others[claim.TaskID].task
		if other == nil || claim.Here {
			other, _ = v.r.Task(claim.TaskID)
		}
		others[claim.TaskID] = live{other, "held by " + holder(claim)}
	}
	ours := task.Showable(v.r, v.Task.WritePaths())
	for _, id := range slices.Sorted(maps.Keys(others)) {
		other := others[id]
		if id == v.Task.ID || other.task == nil || !other.task.IsActive() {
			continue
		}
		theirs := other.task.WritePaths()
		shared := slices.DeleteFunc(slices.Clone(ours), func(path string) bool { return len(theirs) == 0 || !scope.Applies(theirs, []string{path}) })
		if len(shared) > 0 {
			v.Warnings = append(v.Warnings, fmt.Sprintf("Task %s, %s, also writes %s.", id, other.where, plain.Some(shared, 5)))
		}
	}
}

// CodeRoleUnknown is the code of a transfer to a role that the project does not have.
const CodeRoleUnknown = "role-unknown"

func transfer(v *Verdict) {
	t := v.Task
	settings := v.r.Settings()
	role, pending := t.Role, t.Transfer != nil && t.Transfer.Status == schemas.TransferPending
	if pending {
		role = t.Transfer.To
	}
	switch _, known := task.Role(settings, role); {
	case role != "" && !known:
		roles := cmp.Or(plain.Some(slices.Concat(settings.Roles, settings.ConfirmedRoles), 10), "none")
		fix := "ask the owner to add it to settings.roles in .cairn/project.json, or checkpoint with transferTo: a known role"
		if pending { // A role that the task has already stays when the transfer is removed.
			fix += `, or with remove: ["transferTo"]`
		}
		v.hold(schemas.Blocked, CodeRoleUnknown, fmt.Sprintf("the project has no role %q (it has: %s)", role, roles), fix, role)
	case pending:
		id := plain.ShellWord(t.ID)
		v.hold(schemas.NeedsDecision, "transfer-pending", fmt.Sprintf("its transfer to %s awaits the owner", role),
			fmt.Sprintf("ask the owner to run `cairn approve %s`, or `cairn reject %s` to decline", id, id), role)
	}
}
