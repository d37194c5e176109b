package gate

import (
	"fmt"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// findChanges widens the scope from what the task declared to what really changed.
func (v *Verdict) findChanges() {
	base := v.Task.BaseCommit
	noBase := task.WrittenByHand(v.Task) && v.r.Git().Commit != ""
	if noBase {
		base = task.WorkOnBranch(v.r).Base // With none, every file of the project would be reported as changed.
	}
	changed, err := task.Changes(v.r, v.Task, base)
	v.Verification = &schemas.Verification{Changed: task.Showable(v.r, changed)}
	if err != nil {
		changed = []string{"."}
		v.Warnings = append(v.Warnings, fmt.Sprintf("What changed since the task's base commit is unknown (%v), so every check counts.", err))
	}
	if v.r.Git() == (schemas.GitState{}) {
		changed = []string{"."}
		v.Warnings = append(v.Warnings, "With no git, what the task changed is unknown, so every check counts.")
	}
	if task.StartUnknown(v.Task) {
		changed = append(changed, ".")
		v.Warnings = append(v.Warnings, "The task was never started, and there is no upstream or default branch to compare with, so every check counts.")
	}
	if noBase {
		changed = append(changed, ".")
		v.Warnings = append(v.Warnings, "The task's file has no baseCommit, so every check counts.")
	}
	v.written = append(v.Task.WritePaths(), changed...)
	v.paths = append(v.paths, changed...)
	v.addNewlyIgnored(base, changed)

	targets := task.TargetPaths(v.Task)
	for _, path := range v.Verification.Changed {
		if len(targets) == 0 || !scope.Applies(targets, []string{path}) {
			v.Verification.OutsideTargets = append(v.Verification.OutsideTargets, path)
		}
	}
}

// changedByOthers tells an agent that what it knows of a write target may be out of date.
func changedByOthers(v *Verdict) {
	files := task.Showable(v.r, task.TargetsChangedByOthers(v.r, v.Task))
	if len(files) == 0 {
		return
	}
	v.Warnings = append(v.Warnings, "Someone else changed write targets since the task began (by a pull, merge or rebase): "+plain.Some(files, 5)+".")
	if v.Verification != nil {
		v.Verification.ChangedByOthers = files
	}
}

// Checks chooses the cases that the task must pass to finish.
func Checks(r Reader, plan *matrix.Plan, t *schemas.Task) matrix.Choice {
	v := &Verdict{r: r, Task: t}
	v.findChanges()
	return v.checks(plan)
}

func (v *Verdict) checks(plan *matrix.Plan) matrix.Choice {
	places := scope.Places(v.r, v.written)
	choice := plan.ForChanges(contract.ChecksAt(v.r, places), places, v.r.Settings())
	choice.Task = v.Task
	return choice
}

func finishing(v *Verdict) {
	if v.Request.Intent != schemas.Complete {
		return
	}
	for _, text := range v.Task.Pending {
		id := schemas.EntryID(text)
		v.hold(schemas.NeedsEvidence, "pending", fmt.Sprintf("work is pending: %q", text), fmt.Sprintf("do it, then checkpoint with completed: [%q]", id), id)
	}
	// The rule on governance holds for the checks that are withheld.
	judge := matrix.NewJudge(v.r)
	proof := judge.Finish(v.checks(judge.Plan))
	for _, unproven := range proof.Unproven {
		held := v.newHold(schemas.NeedsEvidence, unproven.Code, unproven.Detail, unproven.Fix, unproven.Case)
		held.approval = unproven.Code == matrix.Invalid
		v.holds = append(v.holds, held)
	}
	v.Verification.Proof, v.Verification.Unverified = proof.Proof, proof.Applied == 0
	if v.Verification.Unverified {
		v.Warnings = append(v.Warnings, "No required check applies, so the work is unverified. Tell the user so.")
	}
	if outside := v.Verification.OutsideTargets; len(outside) > 0 {
		v.Warnings = append(v.Warnings, "Changed outside the write targets: "+plain.Some(outside, 5)+".")
	}
}
