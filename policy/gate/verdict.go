package gate

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Verdict is a task as the rules found it.
type Verdict struct {
	Task    *schemas.Task
	Request Request

	Contract     contract.Selection
	Evidence     []schemas.EvidenceResult
	Questions    []schemas.Question
	Reads        []Read
	Warnings     []string
	Filtered     []schemas.Filtered
	Verification *schemas.Verification

	r       Reader
	paths   []string // all that the contract is selected for
	written []string // declared and real changes, when finishing
	holds   []hold
	actor   schemas.Outcome // overrides the outcome that the status implies
	// taskless says that the branch's changes were judged, and Task is empty.
	taskless bool
}

type hold struct {
	schemas.Gap
	status schemas.TaskStatus
	// routine gaps close by reading, which never takes a person.
	routine bool
	// approval says that the gap stays open until the owner approves something.
	approval bool
}

var priority = []schemas.TaskStatus{
	schemas.Blocked, schemas.Inactive, schemas.NeedsGovernance, schemas.Discovering,
	schemas.Awaiting, schemas.NeedsEvidence, schemas.NeedsDecision,
}

// detailChars keeps one long stored text from crowding out the other gaps.
const detailChars = 300

// hold records a gap. The facts, with the task and the code, make its id.
func (v *Verdict) hold(status schemas.TaskStatus, code, detail, fix string, facts ...string) {
	v.holds = append(v.holds, v.newHold(status, code, detail, fix, facts...))
}

func (v *Verdict) newHold(status schemas.TaskStatus, code, detail, fix string, facts ...string) hold {
	gap := schemas.Gap{ID: task.GapID(v.Task, code, facts...), Code: code, Detail: plain.Cut(detail, detailChars), Fix: fix}
	if at := slices.IndexFunc(v.Task.Investigated, func(known schemas.Investigated) bool { return known.GapID == gap.ID }); at >= 0 {
		gap.Investigated = plain.Cut(v.Task.Investigated[at].Result, detailChars)
	}
	return hold{Gap: gap, status: status}
}

// HoldForBudget records that the reply could not carry all that the agent must know.
func (v *Verdict) HoldForBudget(detail, fix string) {
	held := v.newHold(schemas.NeedsEvidence, "over-budget", detail, fix)
	held.routine = true
	v.holds = append(v.holds, held)
}

func (v *Verdict) sortedHolds() []hold {
	holds := slices.Concat(v.holds, v.unread())
	slices.SortStableFunc(holds, func(a, b hold) int {
		return cmp.Compare(slices.Index(priority, a.status), slices.Index(priority, b.status))
	})
	return holds
}

// Gaps lists every reason that the gate holds, the gravest first.
func (v *Verdict) Gaps() []schemas.Gap {
	var gaps []schemas.Gap
	for _, held := range v.sortedHolds() {
		gaps = append(gaps, held.Gap)
	}
	return gaps
}

// Status is the gravest gap's, or ready; the outcome says who acts next.
func (v *Verdict) Status() (schemas.TaskStatus, schemas.Outcome) {
	holds := v.sortedHolds()
	if len(holds) == 0 {
		return v.clearStatus(), schemas.OutcomeReady
	}
	status := holds[0].status
	outcome := map[schemas.TaskStatus]schemas.Outcome{
		schemas.Blocked:         schemas.OutcomeBlocked,
		schemas.NeedsGovernance: schemas.OutcomeHumanCheckpoint,
		schemas.Discovering:     schemas.OutcomeNeedsAgent,
		schemas.Awaiting:        schemas.OutcomeAwaiting,
		schemas.NeedsEvidence:   schemas.OutcomeNeedsAgent,
		schemas.NeedsDecision:   schemas.OutcomeHumanCheckpoint,
	}[status]
	agentsPart := slices.ContainsFunc(holds, func(held hold) bool { return held.status == status && !held.approval })
	switch {
	case status != schemas.NeedsEvidence:
	case !agentsPart:
		outcome = schemas.OutcomeHumanCheckpoint
	case allInvestigated(holds):
		outcome = schemas.OutcomeNeedsHuman
	}
	return status, cmp.Or(v.actor, outcome)
}

func (v *Verdict) clearStatus() schemas.TaskStatus {
	switch {
	case !v.Task.IsActive():
		return schemas.Inactive
	case v.Request.Intent == schemas.Implement:
		return schemas.ReadyToImplement
	case v.Request.Intent == schemas.Complete:
		return schemas.ReadyToComplete
	}
	return schemas.ReadyForReadOnly
}

// allInvestigated reports whether an agent has looked into every gap of evidence that takes more than reading.
func allInvestigated(holds []hold) bool {
	holds = slices.DeleteFunc(holds, func(held hold) bool { return held.status != schemas.NeedsEvidence || held.routine })
	return len(holds) > 0 && !slices.ContainsFunc(holds, func(held hold) bool { return held.Investigated == "" })
}

// NextAction is the one thing to do now.
func (v *Verdict) NextAction() string {
	status, outcome := v.Status()
	holds := v.sortedHolds()
	switch {
	case status == schemas.Inactive && v.Task.Lifecycle == schemas.Planned:
		return "The task is planned. If the user wants it done now, checkpoint with lifecycle: active starts it."
	case status == schemas.Inactive:
		return "The task is " + string(v.Task.Lifecycle) + ". Do not work on it unless the user asks; checkpoint with lifecycle: active reopens it."
	case status == schemas.ReadyToComplete && v.taskless:
		return "Tell the user that the work is done. There is no task to save."
	case status == schemas.ReadyToComplete:
		return "Finish with checkpoint, lifecycle: completed."
	case status == schemas.ReadyToImplement:
		return "Implement within the write targets, and checkpoint as you go."
	case status == schemas.ReadyForReadOnly:
		return "Go on without changing the implementation, and checkpoint what you find."
	case outcome == schemas.OutcomeNeedsHuman:
		at := slices.IndexFunc(holds, func(held hold) bool { return held.status == status && !held.routine })
		return "Ask the user to supply what " + holds[at].ID + " names. It was already looked for; do not search again."
	}
	at := slices.IndexFunc(holds, func(held hold) bool { return held.status == status && held.Investigated == "" })
	first := holds[max(at, 0)]
	return "Close gap " + first.ID + " (" + plain.Cut(first.Detail, detailChars/3) + "): " + strings.TrimSuffix(first.Fix, ".") + "."
}

// Gate is the verdict as an instruction. Its reason ids are the caller's to fill, from the gaps that it sends.
func (v *Verdict) Gate() schemas.Gate {
	gate := schemas.Gate{Mode: "instructional", CurrentAction: "read-only", Status: schemas.GateHold}
	held := "Do not go on until the gaps are closed."
	switch v.Request.Intent {
	case schemas.Implement:
		gate.CurrentAction, held = "implementation", "Do not change the implementation until the gaps are closed."
	case schemas.Complete:
		gate.CurrentAction, held = "completion", "Do not call the work done until the gaps are closed."
	case schemas.Investigate, schemas.Design:
	}
	switch status, outcome := v.Status(); {
	case status == schemas.Inactive:
		gate.Status, gate.Instruction = schemas.GateNotApplicable, "There is nothing to start."
	case outcome == schemas.OutcomeReady:
		gate.Status, gate.Instruction = schemas.GateProceed, "Proceed, within what the user has authorised."
	default:
		gate.Instruction = held
	}
	return gate
}

// HasTask reports whether a task was judged. If none was, Task is empty.
func (v *Verdict) HasTask() bool { return v.Task.ID != "" || v.Task.Lifecycle != "" }
