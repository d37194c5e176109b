package gate

import (
	"fmt"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// JudgeBranch is the finishing gate for work that has no task.
func JudgeBranch(r Reader, work task.BranchWork, request Request) *Verdict {
	v := &Verdict{r: r, Task: &schemas.Task{}, Request: request, taskless: true, written: work.Changed}
	v.Verification = &schemas.Verification{Changed: task.Showable(r, work.Changed)}
	switch {
	case work.Since == "":
		v.written = append([]string{"."}, work.Changed...)
		v.Warnings = append(v.Warnings, "With no task, and no upstream or default branch to compare with, every required check counts.")
	case len(work.Changed) == 0:
		v.Warnings = append(v.Warnings, "Nothing has changed since the branch left "+work.Since+".")
	default:
		v.Warnings = append(v.Warnings, "With no task, this judges what changed since the branch left "+work.Since+".")
	}
	v.paths = v.written
	v.addNewlyIgnored(work.Base, work.Changed)
	for _, apply := range []rule{projectFile, governance, finishing} {
		apply(v)
	}
	v.deletedChecks(work.Base)
	return v
}

// deletedChecks asks git what a task's pins would tell: a check that is gone with no word from a person still counts.
func (v *Verdict) deletedChecks(base string) {
	places := scope.Places(v.r, v.written)
	for _, item := range v.r.RulesDeletedSince(base) {
		if item.Kind != schemas.ItemCheck || item.Standing != schemas.Approved || !scope.Reaches(item.Paths, places...) {
			continue
		}
		file := schemas.KindRule.Path(item.ID)
		fix := fmt.Sprintf("bring it back with `git checkout %.12s -- %s`; to retire it, the owner then runs `cairn reject %s`", base, plain.ShellWord(file), plain.ShellWord(item.ID))
		v.hold(schemas.NeedsGovernance, "rule-deleted", file+" was an approved check, and was deleted on this branch", fix, item.ID)
	}
}
