package gate

import (
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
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
	for _, apply := range []rule{projectFile, governance, finishing} {
		apply(v)
	}
	return v
}
