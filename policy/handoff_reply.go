package policy

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

const (
	handoffHint = "Raise maxChars, or use recall with an id or a query."
	// overBudgetChars is the room for that gap, its reason id and a next action that repeats its fix.
	overBudgetChars = 600
)

// handoffReply fits a verdict into its budget. What an agent must know to
// proceed comes first; if any of that is left out, the gate holds.
type handoffReply struct {
	r       Reader
	verdict *gate.Verdict
	caller  Caller
	limit   int
	ceiling int // in bytes, how far the limit may grow for what the agent must know
	grown   int // how far it did
	room    *budget.Budget
	out     *schemas.HandoffResult
	bundle  *bundle // nil unless an active task was judged
}

func (h *handoffReply) fill() {
	v := h.verdict
	out := h.out
	cut := &h.out.Omitted.Details
	if v.HasTask() && v.Task.IsActive() {
		h.bundle = newBundle(h.rules(), v.Request.Consumer, v.Request.Read, h.caller.Context)
		h.grow()
	}
	// The verdict is written first, to measure it. Delivering evidence later can only close gaps, so it will not grow.
	h.conclude(budget.New(max(h.limit*2/5-overBudgetChars, h.limit/5)))
	*cut = 0
	h.room = budget.New(h.limit - budget.Cost(out) - omittedChars - bundleDigestChars)
	verdictRoom := gapsCost(out.Gaps)

	// These leave room to say that the essentials did not fit.
	h.room.Share(max(h.room.Left()-overBudgetChars, h.room.Left()/3), func(room *budget.Budget) {
		room.Share(h.limit*2/5, func(room *budget.Budget) { out.Reads = budget.Prefix(room, owedFirst(v.Reads), cut) })
		room.Share(h.limit/6, func(room *budget.Budget) { out.Questions = budget.Prefix(room, v.Questions, cut) })
		room.Share(h.limit/6, func(room *budget.Budget) { out.Warnings = fitList(room, v.Warnings, cut) })
	})
	if !v.HasTask() {
		h.room.Spend(len(`"tasks":[],`))
		out.Tasks = listTasks(h.r, h.caller.Agent, "", h.room, &out.Omitted.Tasks)
	}

	if h.bundle != nil {
		if h.essentials() {
			verdictRoom += overBudgetChars
		}
		h.deliver()
	}
	h.extras()
	h.conclude(budget.New(verdictRoom))
	if o := &out.Omitted; o.Rules+o.Knowledge+o.Deadends+o.Tasks+o.Details > 0 {
		o.Hint = handoffHint
	}
}

func gapsCost(gaps []schemas.Gap) (cost int) {
	for _, gap := range gaps {
		cost += budget.Cost(gap)
	}
	return cost
}

// conclude writes the verdict as it now stands, with the gaps that fit the room.
func (h *handoffReply) conclude(room *budget.Budget) {
	v, out := h.verdict, h.out
	out.TaskStatus, out.Outcome = v.Status()
	out.Gate = v.Gate()
	out.NextAction = v.NextAction()
	out.ProgressKey = v.ProgressKey(out.RequirementsDigest)
	gaps := v.Gaps()
	if len(gaps) > 0 {
		room.Spend(budget.Cost(gaps[0]))
		gaps = gaps[:1+len(budget.Prefix(room, gaps[1:], &out.Omitted.Details))]
	}
	out.Gaps = gaps
	for _, gap := range gaps {
		out.Gate.ReasonIDs = append(out.Gate.ReasonIDs, gap.ID)
	}
}

func owedFirst(reads []gate.Read) []schemas.Read {
	var owed, settled []schemas.Read
	for _, read := range reads {
		if read.Owed() {
			owed = append(owed, read.Read)
		} else {
			settled = append(settled, read.Read)
		}
	}
	return append(owed, settled...)
}

// essentials sends requirements, settled decisions, stated evidence and rules, and reports whether any was left out.
func (h *handoffReply) essentials() (overBudget bool) {
	v, out := h.verdict, h.out
	var requirements []schemas.Step
	for _, requirement := range task.Requirements(v.Task) {
		if requirement.Covers(v.Request.Intent) {
			requirements = append(requirements, schemas.Step{ID: requirement.ID, Text: requirement.Text})
		}
	}
	_, decisions := task.Decisions(h.r, v.Task)
	bundle := h.bundle

	var leftOut int
	take := func(room *budget.Budget) {
		leftOut = 0
		out.Requirements = fitList(room, requirements, &leftOut)
		out.Decisions = fitList(room, decisions, &leftOut)
		out.EvidenceResults = budget.Prefix(room, slices.Clone(v.Evidence), &leftOut)
		out.Rules = bundle.next(room)
	}
	trial := budget.New(h.room.Left())
	take(trial)
	rulesLeft := len(bundle.rules) - bundle.sent - len(out.Rules)
	if leftOut == 0 && rulesLeft == 0 {
		h.room = trial
		return false
	}

	need := h.limit - h.room.Left() + overBudgetChars + budget.Cost(requirements) + budget.Cost(decisions) + budget.Cost(v.Evidence)
	h.room.Spend(overBudgetChars)
	h.room.Share(h.room.Left()*9/10, take)
	out.Omitted.Details += leftOut
	var policies []string
	rest := bundle.rules[bundle.sent+len(out.Rules):]
	for _, rule := range rest {
		if rule.Kind == schemas.ItemPolicy {
			policies = append(policies, rule.ID)
		}
	}
	out.Omitted.Rules = len(rest)
	out.Omitted.Policies = fitList(h.room, policies, new(int))
	if v.Request.Intent == schemas.Complete { // Finishing asks for no reads.
		return false
	}
	h.holdForBudget(need, leftOut)
	return true
}

// holdForBudget names a budget that is enough, given what the reply needs before its rules.
func (h *handoffReply) holdForBudget(need, leftOut int) {
	for _, rule := range h.bundle.rules[h.bundle.sent:] {
		need += budget.Cost(h.bundle.entry(rule))
	}
	// Gaps and reads take their shares of a larger budget too.
	need += budget.Cost(h.verdict.Gaps()) + budget.Cost(owedFirst(h.verdict.Reads))
	fix := fmt.Sprintf("call again with maxChars %d", (need/1000+2)*1000)
	const nextPage = "this consumerRunId, and this reply's contextBundleDigest added to `read`, for the next rules"
	switch {
	case len(h.out.Rules) == 0 || leftOut > 0:
	case h.ceiling > 0: // The client would cut a larger reply.
		fix = "call again with " + nextPage
	default:
		fix += ", or with " + nextPage
	}
	h.verdict.HoldForBudget(fmt.Sprintf("%d rules and %d entries of the task did not fit maxChars", h.out.Omitted.Rules, leftOut), fix)
}

// deliver puts the evidence files that fit into the reply, which spares the agent reading them.
func (h *handoffReply) deliver() {
	v, out := h.verdict, h.out
	for i := range v.Reads {
		read := &v.Reads[i]
		result := slices.IndexFunc(out.EvidenceResults, func(result schemas.EvidenceResult) bool { return result.Path == read.Path })
		listed := slices.IndexFunc(out.Reads, func(listed schemas.Read) bool { return listed.Path == read.Path })
		if !read.Deliverable || !read.Owed() || result < 0 || listed < 0 {
			continue
		}
		text, ok := h.r.Deliverable(read.Path, h.room.Left())
		if ok && h.room.Take(schemas.Step{Text: text}) {
			out.EvidenceResults[result].Text = text
			read.Consumed, out.Reads[listed].Consumed = read.Pinned, read.Pinned
		}
	}
}

// extras take what room is left, and never hold the gate.
func (h *handoffReply) extras() {
	v := h.verdict
	out := h.out
	room := h.room
	cut := &h.out.Omitted.Details
	if found := v.Verification; found != nil {
		out.Verification = &schemas.Verification{Unverified: found.Unverified}
		room.Spend(len(`"verification":`) + budget.Cost(out.Verification))
		out.Verification.Proof = fitList(room, found.Proof, cut)
		room.Share(room.Left()/3, func(room *budget.Budget) { out.Verification.OutsideTargets = fitList(room, found.OutsideTargets, cut) })
		room.Share(room.Left()/3, func(room *budget.Budget) { out.Verification.Changed = fitList(room, found.Changed, cut) })
	}
	out.Filtered = fitList(room, v.Filtered, cut)
	room.Share(room.Left()/2, func(room *budget.Budget) { out.Inherited = fitInherited(room, task.Inherited(h.r, v.Task), cut) })
	room.Share(room.Left()/3, func(room *budget.Budget) { out.Removed = fitList(room, v.Task.Removed, cut) })
	if h.bundle != nil {
		h.notes()
	}
	if !out.BundleUnchanged && (h.bundle == nil || !task.RestsOnOrigin(v.Task) || !(schemas.Binding{}).Covers(v.Request.Intent)) { // Else it came as the requirement.
		out.Origin = fitText(room, v.Task.Origin, room.Left()/3, cut)
	}

	var ids []string
	for _, rule := range v.Contract.Rules {
		ids = append(ids, rule.ID)
	}
	var coverage []schemas.Coverage
	for _, path := range task.Showable(h.r, v.Task.ScopePaths()) {
		coverage = append(coverage, v.Contract.Coverage(h.r, path))
	}
	if h.bundle != nil {
		room.Share(room.Left()/2, func(room *budget.Budget) { out.ScopeCoverage = budget.Prefix(room, coverage, cut) })
	}
	out.ItemIDs = budget.Prefix(room, ids, cut)
}
