package tools

import (
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

func init() {
	register(definition[schemas.HandoffInput, schemas.HandoffResult]{
		name:  "handoff",
		title: "Ask whether a task may start or finish",
		description: "May I start, or call it done? Checks evidence, decisions, rules and checks; saves nothing. " +
			"Work with no task ends with intent complete. If gate.status is hold, do only nextAction.",
		readOnly: true, idempotent: true, positional: "taskId",
		handle: Handoff, render: HandoffText,
		exit: gateExit,
	})
}

func gateExit(out schemas.HandoffResult) int {
	switch {
	case out.TaskStatus == schemas.Blocked:
		return ExitBlocked
	case out.Gate.Status == schemas.GateHold:
		return ExitHold
	}
	return ExitReady
}

func checkConsumer(id string) error {
	const maxBytes = 128
	if len(id) > maxBytes {
		return schemas.BadInput("consumerRunId", fmt.Sprintf("it is past the limit of %d bytes", maxBytes), "use the one from your first reply")
	}
	return nil
}

// Handoff judges a task for one intent and one consumer.
func Handoff(ctx context.Context, env Env, in schemas.HandoffInput) (schemas.HandoffResult, error) {
	if err := checkConsumer(in.ConsumerRunID); err != nil {
		return schemas.HandoffResult{}, err
	}
	if in.Record != nil {
		secrets.RedactFields(in.Record)
	}
	s := env.Project.Snapshot()
	s.FollowUnstagedMoves()
	caller := env.caller()
	state := env.conversation()
	caller.Context = state.Context
	caller.Hooked = state.Worktree != ""
	if present := presentTask(s, &state); present != nil {
		caller.Task = present.ID
	}
	out, err := policy.Handoff(s.Facts(), in, caller, "run-"+strings.ToLower(rand.Text()[:8]))
	if err == nil && out.Intent == schemas.Complete && in.Record == nil {
		err = confirmJudged(env, s, out)
	}
	if err != nil || len(in.Skipped) == 0 || !out.TaskIdentity.Persisted {
		return out, err
	}
	return out, keepSkips(ctx, s, out.TaskIdentity.TaskID, in.Skipped)
}

// confirmJudged applies confirmWorktree to the work that a finishing gate has judged, if it has judged any.
func confirmJudged(env Env, s *store.Snapshot, out schemas.HandoffResult) error {
	switch judged := out.TaskIdentity; {
	case judged.Persisted && judged.Lifecycle == schemas.Active:
		t, _ := s.Task(judged.TaskID)
		return env.confirmWorktree(s, t)
	case judged.TaskID == "" && out.Verification != nil:
		return env.confirmWorktree(s, nil)
	}
	return nil
}

// keepSkips spares the next agent the question of a missing document that this one has settled.
func keepSkips(ctx context.Context, s *store.Snapshot, taskID string, given []schemas.Skipped) error {
	t, _ := s.Task(taskID)
	skips := task.SkipsToKeep(s.Facts(), t, given)
	if len(skips) == 0 {
		return nil
	}
	secrets.RedactFields(&skips)
	return s.Project().Write(ctx, func(tx *store.Tx) error { return tx.AddSkips(t, skips) })
}

// HandoffText is a verdict as Markdown.
func HandoffText(out schemas.HandoffResult) string {
	var p markdown
	p.line("Next action: %s", out.NextAction)
	p.line("Gate: %s (%s; %s). %s", out.Gate.Status, out.TaskStatus, out.Outcome, out.Gate.Instruction)
	if t := out.TaskIdentity; t.Title != "" {
		p.line("Task %s to %s: %s", plain.Joined(", ", t.TaskID, plain.Labelled("role ", t.Role)), out.Intent, t.Title)
	}
	for _, warning := range out.Warnings {
		p.line("Note: %s", warning)
	}
	p.gaps(out.Gaps)
	p.reads(out.Reads)
	p.tasks("Tasks", out.Tasks)
	p.basis(out)
	p.verification(out.Verification)
	p.inherited(out.Inherited)
	p.bundle(out.Bundle)
	p.omitted(out.Omitted)

	p.WriteByte('\n')
	if out.BundleUnchanged {
		p.line("The rules and notes are as you last had them.")
	}
	var uncovered []string
	for _, path := range out.ScopeCoverage {
		if path.Coverage != "scoped" {
			uncovered = append(uncovered, path.Path)
		}
	}
	if len(uncovered) > 0 {
		p.line("No rule is scoped to: %s", strings.Join(uncovered, ", "))
	}
	p.filtered(out.Filtered)
	p.health(out.ProjectHealth)
	p.line("%s", plain.Joined(", ", "consumerRunId "+out.ConsumerRunID, plain.Labelled("contextBundleDigest ", out.ContextBundleDigest)))
	return p.String()
}

func (p *markdown) reads(reads []schemas.Read) {
	if len(reads) > 0 {
		p.heading("Reads")
	}
	for _, read := range reads {
		state := ""
		if read.Consumed {
			state = "read"
			read.Receipt = "" // Its path will do.
		} else if read.Skipped {
			state = "skipped"
		}
		p.line("- %s (%s)", read.Path, plain.Joined(", ", read.Need, state, plain.Labelled("receipt ", read.Receipt)))
	}
}

// basis is what the work rests on.
func (p *markdown) basis(out schemas.HandoffResult) {
	var body markdown
	var questions, removed []string
	for _, question := range out.Questions {
		questions = append(questions, plain.Joined(" ", "["+question.ID+"]", question.Text, answers(question.Answers)))
	}
	for _, removal := range out.Removed {
		removed = append(removed, fmt.Sprintf("[%s]%s, at revision %d", plain.Joined(" ", removal.Field, removal.ID), plain.Labelled(" ", removal.Text), removal.Revision))
	}
	body.list("Questions for the user", questions)
	body.field("Asked for", out.Origin)
	body.steps("Requirements", out.Requirements)
	body.decisions(out.Decisions)
	for _, evidence := range out.EvidenceResults {
		body.line("Evidence %s (%s)", evidence.ID, plain.Joined(", ", evidence.Identity, evidence.Status, evidence.Path, evidence.URL))
		if evidence.Text != "" {
			body.quote("", evidence.Text)
		}
	}
	body.list("Removed while blocking", removed)
	if body.Len() > 0 {
		p.heading("Basis")
		p.WriteString(body.String())
	}
}

func (p *markdown) verification(found *schemas.Verification) {
	if found == nil || len(found.Proof)+len(found.Changed) == 0 {
		return
	}
	p.heading("Proof")
	for _, proof := range found.Proof {
		p.line("- %s: %s at %s%s", proof.Case, proof.Outcome, proof.At, matrix.From(proof.Origin))
	}
	p.list("Changed", found.Changed)
}
