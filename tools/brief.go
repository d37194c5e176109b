package tools

import (
	"context"
	"strconv"
	"strings"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/trails"
)

func init() {
	register(definition[schemas.BriefInput, schemas.BriefResult]{
		name:  "brief",
		title: "Resume work, and see what applies to some files",
		description: "Call first, after compaction, and before touching new files. Resumes the active task (next action, pending work, what changed since) " +
			"and gives the rules, notes and dead ends for the paths.",
		readOnly: true, idempotent: true, positional: "paths",
		handle: Brief, render: BriefText,
		exit: func(out schemas.BriefResult) int {
			if out.TaskStatus == schemas.Blocked && out.Task == nil {
				return ExitBlocked
			}
			return ExitReady
		},
	})
}

// Brief resumes a task, and gives what applies to some paths.
func Brief(_ context.Context, env Env, in schemas.BriefInput) (schemas.BriefResult, error) {
	snapshot := env.Project.Snapshot()
	snapshot.TrustWatcher()
	return BriefOn(snapshot, env, in)
}

// BriefOn is Brief for a caller that has a snapshot already, and so spares the records a second sweep.
func BriefOn(snapshot *store.Snapshot, env Env, in schemas.BriefInput) (schemas.BriefResult, error) {
	caller := env.caller()
	caller.Trails = trails.Offer(snapshot, env.Conversation)
	return policy.Brief(snapshot.Facts(), in, caller)
}

func (e Env) caller() policy.Caller { return policy.Caller{Client: e.Client, Agent: e.Agent} }

// BriefText is a brief as Markdown.
func BriefText(out schemas.BriefResult) string {
	var p markdown
	const saved = "Next action, as saved with the task"
	switch t := out.Task; {
	case t == nil || t.NextAction == "":
		p.line("Next action: %s", out.NextAction)
	case t.NextAction != out.NextAction:
		p.line("Next action: %s", out.NextAction)
		p.field(saved, t.NextAction)
	default:
		p.field(saved, out.NextAction)
	}
	others := "Tasks"
	if out.Task != nil {
		p.resume(out.Task, out.TaskStatus)
		others = "Other tasks"
	}
	p.tasks(others, out.Tasks)
	p.trails(out.Trails)
	p.bundle(out.Bundle)
	if len(out.Problems) > 0 {
		p.heading("Problems")
	}
	for _, problem := range out.Problems {
		p.line("- %s", problem.Error())
	}
	p.omitted(out.Omitted)
	p.WriteByte('\n')
	p.filtered(out.Filtered)
	p.health(out.ProjectHealth)
	if git := out.Git.String(); git != "" {
		p.line("Git: %s", git)
	}
	return p.String()
}

func (p *markdown) resume(t *schemas.Resume, status schemas.TaskStatus) {
	p.heading("Task")
	p.line("Id %s (%s): %s", t.ID, plain.Joined(", ", string(t.Lifecycle), "revision "+strconv.Itoa(t.Revision), task.Saved(t.Age), plain.Labelled("role ", t.Role)), t.Title)
	p.line("Status %s, recordDigest %s. %s", status, t.Digest, t.Advice)
	p.claim(t.Claim)
	p.list("Awaiting", t.Awaiting)
	p.steps("Pending", t.Pending)
	p.decisions(t.Decisions)
	p.field("Last error", t.LastError)
	p.field("Progress", t.Progress)
	p.field("Asked for", t.Origin)
	p.field("Waived", t.Waiver)
	p.list("Risks", t.Risks)
	p.list("Done, by the agent's word", t.Completed)
	if len(t.Files) > 0 {
		p.line("Files: %s", strings.Join(t.Files, ", "))
	}
	if drift := t.Drift; drift != nil {
		p.line("Since the checkpoint: %s", plain.Joined("; ", plain.Labelled("left branch ", drift.FromBranch),
			plain.Labelled("moved from ", schemas.ShortCommit(drift.FromCommit)), strings.Join(drift.Files, ", ")))
		p.list("Commits", drift.Commits)
	}
	p.gaps(t.Gaps)
	p.inherited(t.Inherited)
}
