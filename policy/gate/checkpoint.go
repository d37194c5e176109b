package gate

import (
	"fmt"
	"strings"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

// Saving is what the writer of a checkpoint is told.
type Saving struct {
	Gaps    []schemas.Gap
	Notices []string
	// Held says that the call asked to complete the task, and the gate refused.
	Held bool
}

// Checkpoint judges a task that is about to be saved. If the call asks for that and the gate allows it, it completes the task.
func Checkpoint(r Reader, before, after *schemas.Task, in schemas.TaskFields, agent string) Saving {
	if len(in.Remove) > 0 {
		forgetRemoved(before, after)
	}
	repeated := after.Lifecycle == schemas.Completed && task.Equal(before, after)
	var saving Saving
	if in.Lifecycle == schemas.Completed && !repeated {
		saving = complete(r, after, strings.TrimSpace(in.Waiver), agent)
	} else {
		saving.Gaps = judge(r, after, Request{Intent: schemas.Implement}, []rule{evidence, transfer}).Gaps()
	}
	more := 0
	saving.Gaps = budget.Prefix(budget.New(schemas.DefaultMaxChars/2), saving.Gaps, &more)
	if more > 0 {
		saving.Notices = append(saving.Notices, fmt.Sprintf("%d more gaps are not shown; handoff lists them.", more))
	}
	return saving
}

func complete(r Reader, t *schemas.Task, waiver, agent string) Saving {
	t.Lifecycle = schemas.Active
	verdict := Judge(r, t, Request{Intent: schemas.Complete, Agent: agent})
	saving := Saving{Gaps: verdict.Gaps(), Notices: verdict.Warnings}
	t.Completion = verdict.completion(waiver)
	if t.Completion == nil {
		saving.Held = true
		return saving
	}
	t.Lifecycle = schemas.Completed
	t.Rules = nil
	if len(t.Completion.Waived) > 0 {
		saving.Notices = append(saving.Notices, "The gaps below were waived, which stays in the record. Tell the user so.")
	}
	return saving
}

// maxChangedKept keeps a sweeping change from pushing the record past its limit; git has the rest.
const maxChangedKept = 500

// completion is what the task's record keeps of this verdict, or nil if the gate holds and nothing waives it.
func (v *Verdict) completion(waiver string) *schemas.Completion {
	changed := task.Shareable(v.r, v.Task, v.Verification.Changed)
	completion := &schemas.Completion{
		At: v.r.Now(), Changed: changed[:min(len(changed), maxChangedKept)],
		Proof: v.Verification.Proof, Unverified: v.Verification.Unverified,
		Waiver: waiver, Waived: v.Gaps(),
	}
	if len(completion.Waived) > 0 && waiver == "" {
		return nil
	}
	for i := range completion.Waived {
		completion.Waived[i].Fix = ""
	}
	return completion
}
