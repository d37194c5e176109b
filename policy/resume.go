package policy

import (
	"slices"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// resume fills in where a task stands, what matters most first, within half of the room.
func resume(r Reader, t *schemas.Task, named bool, caller Caller, room *budget.Budget, out *schemas.BriefResult) {
	view := &schemas.Resume{
		ID: t.ID, Title: plain.Cut(t.Title, min(max(room.Left()/8, 20), 200)), Lifecycle: t.LifecycleOrActive(), Revision: t.Revision, Digest: t.RecordDigest(),
		Age: task.Age(r.Now(), t), Role: t.Role,
	}
	if !named {
		view.Advice = "You named no task. Check that this is what the user means."
	}
	for _, claim := range r.Claims(caller.Agent) {
		if claim.TaskID == t.ID {
			view.Claim = &claim
		}
	}
	verdict := gate.Glance(r, t, caller.Agent)
	gaps := verdict.Gaps()
	out.Task, out.TaskStatus = view, schemas.InProgress
	if len(gaps) > 0 || !t.IsActive() {
		out.TaskStatus, _ = verdict.Status()
	}
	room.Spend(len(`"task":`) + budget.Cost(view) + len(out.TaskStatus))

	cut := &out.Omitted.Details
	switch {
	case !t.IsActive():
		out.NextAction = verdict.NextAction()
	case view.Claim != nil && !view.Claim.Mine:
		out.NextAction = "Another agent holds this task. Do not work on it; see its gaps."
		room.Spend(budget.Cost(out.NextAction))
		view.NextAction = fitText(room, t.NextAction, room.Left()/5, cut)
	case len(gaps) > 0:
		out.NextAction = fitText(room, verdict.Lead(), max(room.Left()/5, 100), cut)
		view.NextAction = fitText(room, t.NextAction, room.Left()/5, cut)
	case t.NextAction != "":
		out.NextAction = fitText(room, t.NextAction, max(room.Left()/5, 100), cut)
		// It is repeated inside the task whatever the room, which tells the reader that these are stored words.
		view.NextAction = out.NextAction
		if view.NextAction != "" {
			room.Spend(len(`"nextAction":`) + budget.Cost(view.NextAction))
		}
	case len(t.Pending) > 0:
		out.NextAction = "Go on with the task's pending work."
	}
	if out.NextAction == "" {
		out.NextAction = "Read the task's files, and call handoff with their paths in `read`."
	}
	if view.NextAction == "" {
		room.Spend(budget.Cost(out.NextAction))
	}
	room.Share(room.Left()*3/5, func(room *budget.Budget) { fitDetails(r, t, gaps, room, view, cut) })
}

// stepChars is what a pending entry takes besides its text, with the key of the list.
const stepChars = 50

func fitDetails(r Reader, t *schemas.Task, gaps []schemas.Gap, room *budget.Budget, view *schemas.Resume, cut *int) {
	part := max(room.Left()/4, 150)
	share := func(fill func(*budget.Budget)) { room.Share(part, fill) }
	open, settled := task.Decisions(r, t)
	var pending []schemas.Step
	for _, text := range t.Pending {
		step := schemas.Step{ID: schemas.EntryID(text), Text: plain.Cut(text, max(part/2, 2*part/len(t.Pending)-stepChars))}
		if step.Text != text {
			*cut++
		}
		pending = append(pending, step)
	}
	// Open decisions are listed whole just below.
	gaps = slices.DeleteFunc(gaps, func(gap schemas.Gap) bool { return gap.Code == "decision-open" })

	view.Awaiting = fitList(room, task.Waits(r, t), cut)
	room.Share(2*part, func(room *budget.Budget) { view.Pending = fitList(room, pending, cut) })
	share(func(room *budget.Budget) { view.Decisions = fitList(room, open, cut) })
	if !t.PastError {
		view.LastError = fitText(room, t.LastError, part, cut)
	}
	share(func(room *budget.Budget) { view.Drift = fitDrift(room, task.Drift(r, t), cut) })
	share(func(room *budget.Budget) { view.Gaps = fitList(room, gaps, cut) })
	view.Progress = fitText(room, t.Progress, max(part, room.Left()*2/3), cut)
	view.Origin = fitText(room, t.Origin, max(part, room.Left()/2), cut)
	if t.Completion != nil {
		view.Waiver = fitText(room, t.Completion.Waiver, part, cut)
	}
	share(func(room *budget.Budget) { view.Decisions = append(view.Decisions, fitList(room, settled, cut)...) })
	share(func(room *budget.Budget) { view.Risks = fitList(room, t.Risks, cut) })
	share(func(room *budget.Budget) { view.Inherited = fitInherited(room, task.Inherited(r, t), cut) })
	share(func(room *budget.Budget) { view.Files = fitList(room, task.Showable(r, t.WritePaths()), cut) })

	// The newest entries are kept, and shown in the order that they were done.
	done := slices.Clone(t.Completed)
	slices.Reverse(done)
	share(func(room *budget.Budget) { view.Completed = fitList(room, done, cut) })
	slices.Reverse(view.Completed)
}

func fitDrift(room *budget.Budget, drift *schemas.Drift, cut *int) *schemas.Drift {
	if drift == nil {
		return nil
	}
	fitted := &schemas.Drift{FromBranch: drift.FromBranch, FromCommit: drift.FromCommit}
	room.Spend(len(`"drift":`))
	if !room.Take(fitted) {
		*cut++
		return nil
	}
	fitted.Files = fitList(room, drift.Files, cut)
	fitted.Commits = fitList(room, drift.Commits, cut)
	return fitted
}
