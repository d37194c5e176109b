package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/health"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Handoff answers: may I start, and may I call it done? A consumer that has no id yet gets freshID.
func Handoff(r Reader, in schemas.HandoffInput, caller Caller, freshID string) (schemas.HandoffResult, error) {
	in.TaskID = task.IDOf(r, in.TaskID)
	var warnings []string
	if in.ConsumerRunID == "" {
		if slices.ContainsFunc(in.Read, schemas.IsReceipt) {
			warnings = []string{"The receipts in `read` were ignored: they count only with the consumerRunId that they came with."}
		}
		in.ConsumerRunID = freshID
	}
	request := gate.Request{Intent: cmp.Or(in.Intent, schemas.Implement), Agent: caller.Agent, Consumer: in.ConsumerRunID, Read: in.Read, Seen: caller.Context.Reads}
	for _, skipped := range in.Skipped {
		if err := task.CheckReason("skipped", skipped.Reason); err != nil {
			return schemas.HandoffResult{}, err
		}
		paths, _, err := r.CleanAll("skipped", []string{skipped.Path})
		if err != nil {
			return schemas.HandoffResult{}, err
		}
		for _, path := range paths {
			request.Skipped = append(request.Skipped, schemas.Skipped{Path: path, Reason: skipped.Reason})
		}
	}
	verdict, err := judgeChosen(r, in, request, caller)
	if err != nil {
		return schemas.HandoffResult{}, err
	}

	t := verdict.Task
	verdict.Warnings = append(warnings, verdict.Warnings...)
	for _, dead := range deadReferences(r, verdict.Contract.Rules) {
		verdict.Warnings = append(verdict.Warnings, dead.Path+": "+dead.Cause+"; "+dead.Fix+".")
	}
	out := schemas.HandoffResult{
		Intent: request.Intent, ConsumerRunID: in.ConsumerRunID, ProjectHealth: health.Of(r), SemanticCompleteness: "not-claimed",
		TaskIdentity: schemas.TaskIdentity{TaskID: cmp.Or(t.ID, in.TaskID), Title: plain.Cut(t.Title, 200), Revision: t.Revision, Role: t.Role},
	}
	judged := verdict.HasTask()
	if judged {
		out.TaskIdentity.Lifecycle = t.LifecycleOrActive()
		out.RequirementsDigest = verdict.RequirementsDigest()
	}
	if judged && in.Record == nil {
		out.TaskIdentity.Persisted = true
		out.RecordDigest = t.RecordDigest()
	}
	reply := &handoffReply{r: r, verdict: verdict, caller: caller, limit: maxChars(in.MaxChars), out: &out}
	if in.MaxChars == 0 {
		reply.ceiling = clientCeilings[caller.Client]
	}
	reply.fill()
	if reply.room.Left() < 0 {
		if need := budget.Cost(out); need > reply.limit {
			return schemas.HandoffResult{}, tooSmall(reply.limit, need)
		}
	}
	return out, nil
}

func judgeChosen(r Reader, in schemas.HandoffInput, request gate.Request, caller Caller) (*gate.Verdict, error) {
	blocked := func(problem schemas.Problem) *gate.Verdict {
		return gate.Refuse(request.Intent, schemas.Blocked, schemas.OutcomeBlocked, "record-invalid", problem.Path+": "+problem.Cause, cmp.Or(problem.Fix, "mend the file"))
	}
	switch {
	case in.Record != nil && in.TaskID != "":
		return nil, schemas.BadInput("record", "it cannot go with taskId", "give a saved task's taskId, or a record to judge without saving")
	case in.Record != nil:
		change, err := task.Apply(r, task.New(r, task.IDOf(r, in.Record.TaskID)), *in.Record)
		if err != nil {
			return nil, err
		}
		verdict := gate.Judge(r, change.Task, request)
		verdict.Filtered = append(verdict.Filtered, change.Filtered...)
		verdict.Warnings = append(verdict.Warnings, "This record was not saved, so no other agent can resume it.")
		return verdict, nil
	case in.TaskID != "":
		t, problem := r.Task(in.TaskID)
		if problem != nil {
			return blocked(*problem), nil
		}
		if t == nil {
			return nil, task.Unknown(r, in.TaskID, "create it with checkpoint")
		}
		return gate.Judge(r, t, request), nil
	}

	if verdict := judgeTaskless(r, request, caller); verdict != nil {
		return verdict, nil
	}
	if t := task.Unnamed(r, request.Agent); t != nil {
		verdict := gate.Judge(r, t, request)
		saved := cmp.Or(task.Saved(task.Age(r.Now(), t)), "never checkpointed")
		verdict.Warnings = append(verdict.Warnings, fmt.Sprintf("You named no task. This one was %s; check that it is what the user means.", saved))
		return verdict, nil
	}
	if active := len(r.ActiveTaskIDs()); active > 0 {
		return gate.Refuse(request.Intent, schemas.Discovering, schemas.OutcomeHumanCheckpoint, "task-ambiguous",
			fmt.Sprintf("%d tasks are active, and none was named", active), "ask the user which one, and pass its taskId"), nil
	}
	if broken := task.Broken(r); len(broken) > 0 {
		return blocked(broken[0]), nil
	}
	return gate.Refuse(request.Intent, schemas.Discovering, schemas.OutcomeNeedsAgent, "no-task",
		"no task is active", "checkpoint one with a title, origin and writeTargets, or pass them as record"), nil
}
