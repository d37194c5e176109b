package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

func init() {
	register(definition[schemas.CheckpointInput, schemas.CheckpointResult]{
		name:  "checkpoint",
		title: "Save a task's state",
		description: "Save a task so any agent can resume it. Call after each step and before stopping. Send only what is new: entries merge by id, " +
			"path or text, and only `remove` deletes. lifecycle completed must pass handoff's gate.",
		idempotent: true, positional: "taskId",
		handle: Checkpoint, render: checkpointText,
		exit: func(out schemas.CheckpointResult) int {
			switch {
			case slices.ContainsFunc(out.Gaps, func(gap schemas.Gap) bool { return gap.Code == gate.CodeRoleUnknown }):
				return ExitBlocked
			case out.Status == schemas.Conflict || out.Held:
				return ExitHold
			}
			return ExitReady
		},
	})
}

// Checkpoint merges fields into a task, and saves it if anything changed.
func Checkpoint(ctx context.Context, env Env, in schemas.CheckpointInput) (out schemas.CheckpointResult, err error) {
	out.Redacted = secrets.RedactFields(&in.TaskFields)
	// The lock lives in .cairn, and bad input must not create that.
	if s := env.Project.Snapshot(); !s.Setup().HasFolder {
		before, err := chooseTask(s, env, in)
		if err == nil {
			_, err = task.Apply(s.Facts(), before, in.TaskFields)
		}
		if err != nil && !env.Project.Snapshot().Setup().HasFolder {
			return out, err
		}
	}
	var written *store.Snapshot
	err = env.Project.Write(ctx, func(tx *store.Tx) error {
		written = tx.Snapshot
		return saveCheckpoint(ctx, env, tx, in, &out)
	})
	if plans := append([]string{in.NextAction}, in.Pending...); err == nil && (in.NextAction != "" || in.LastError != "" || len(in.Pending) > 0) {
		out.Deadends = knowledge.Warnings(written.Facts(), plans, in.LastError)
	}
	return out, err
}

// chooseTask gives the task that the call means. A new one has revision 0, and no id unless the call gave one.
func chooseTask(s *store.Snapshot, env Env, in schemas.CheckpointInput) (*schemas.Task, error) {
	closes := in.Lifecycle != "" && in.Lifecycle != schemas.Active
	switch {
	case in.TaskID != "":
		t, problem := s.Task(in.TaskID)
		switch {
		case problem != nil:
			return nil, problem
		case t != nil:
			return t, nil
		case !schemas.PortableID(in.TaskID):
			return nil, schemas.BadInput("taskId", fmt.Sprintf("%q cannot be a task's id", plain.Cut(in.TaskID, schemas.MaxIDBytes)),
				fmt.Sprintf("use up to %d letters, digits, '-', '_' and '.', starting with a letter or digit", schemas.MaxIDBytes))
		case strings.TrimSpace(in.Title) == "":
			return nil, task.Unknown(s.Facts(), in.TaskID, "give a title to create it")
		}
		return task.New(s.Facts(), in.TaskID), nil

	case strings.TrimSpace(in.Title) != "":
		title := schemas.Gist(in.Title)
		other := func(t *schemas.Task) bool { return schemas.Gist(t.Title) != title }
		same := slices.DeleteFunc(s.Catalog.ActiveTasks(), other)
		if len(same) == 0 && closes {
			// A closing call that is sent again must find the task that it closed.
			same = slices.DeleteFunc(s.Catalog.TasksThatAre(in.Lifecycle), other)
		}
		if len(same) > 1 {
			return nil, schemas.BadInput("title", fmt.Sprintf("tasks %s and %s both have it", same[0].ID, same[1].ID), "give the taskId")
		}
		return append(same, task.New(s.Facts(), ""))[0], nil
	}

	if broken := policy.BrokenTasks(s.Facts()); len(broken) > 0 {
		return nil, schemas.BadInput("taskId", "none was given, and the task that you mean may be a broken one: "+broken[0].Path+": "+broken[0].Cause, "mend that file, or give a taskId")
	}
	// Among several, a claim cannot stand for the id of a task to close: sent again, the call would close the next one.
	if t := task.Unnamed(s.Facts(), env.Agent); t != nil && (!closes || len(s.Catalog.ActiveTaskIDs()) == 1) {
		return t, nil
	}
	if ids := s.Catalog.ActiveTaskIDs(); len(ids) > 0 {
		return nil, schemas.BadInput("taskId", "none was given, and several tasks are active: "+plain.Some(ids, 5), "give the taskId")
	}
	return nil, schemas.BadInput("title", "no task is active", "give a title to create one")
}

func saveCheckpoint(ctx context.Context, env Env, tx *store.Tx, in schemas.CheckpointInput, out *schemas.CheckpointResult) error {
	if in.Lifecycle != schemas.Completed {
		tx.TrustWatcher()
	}
	before, err := chooseTask(tx.Snapshot, env, in)
	if err != nil {
		return err
	}
	stored, _ := tx.Task(before.ID)
	report := func(status string, t *schemas.Task) {
		out.Status, out.TaskID, out.Revision, out.Lifecycle = status, t.ID, t.Revision, t.Lifecycle
		if status == schemas.Saved || stored != nil {
			out.RecordDigest = t.RecordDigest()
		}
	}
	if in.IfDigest != "" && (stored == nil || stored.RecordDigest() != in.IfDigest) {
		report(schemas.Conflict, before)
		out.Notices = []string{"The task is not as ifDigest says, so nothing was saved. Call brief, and send what still applies."}
		return nil
	}
	if before.ID == "" {
		before.ID = tx.NewID(schemas.KindTask, in.Title)
	} else if stored == nil {
		if _, lost := task.Lost(tx.Facts(), before.ID); lost {
			out.Notices = append(out.Notices, fmt.Sprintf("A lost task had this id. `cairn log %[1]s` shows it, and `cairn restore %[1]s --revision N` brings it back.", before.ID))
		}
	}

	change, err := task.Apply(tx.Facts(), before, in.TaskFields)
	if err != nil {
		return err
	}
	after := change.Task
	out.Filtered, out.Notices = change.Filtered, append(out.Notices, change.Notices...)
	judgeCheckpoint(tx.Snapshot, env, before, after, in, out)
	out.Claim, err = applyClaim(ctx, env, tx, after, in.Claim)
	if held, ok := errors.AsType[*schemas.HeldError](err); ok {
		report(schemas.Conflict, before)
		out.Claim, out.Notices = &held.Claim, []string{held.Error() + ", so nothing was saved. " + held.Claim.WayOn() + "."}
		return nil
	}
	if err != nil {
		return err
	}
	if out.Claim != nil && !out.Claim.Mine {
		out.Notices = append(out.Notices, "Another agent holds this task. "+out.Claim.WayOn()+".")
	}
	defer func() { out.Notices = append(out.Notices, tx.Notices...) }()
	if before.IsActive() || after.IsActive() {
		task.Observe(tx.Facts(), after)
	}
	if stored != nil && task.Equal(stored, after) {
		report(schemas.NoChange, stored)
		return nil
	}

	after.Revision, after.UpdatedAt = before.Revision+1, tx.Now()
	if err := tx.SaveTask(after); err != nil {
		return err
	}
	report(schemas.Saved, after)
	return nil
}

// judgeCheckpoint completes the task if the call asks for that and the gate allows it, and reports the gaps.
func judgeCheckpoint(s *store.Snapshot, env Env, before, t *schemas.Task, in schemas.CheckpointInput, out *schemas.CheckpointResult) {
	var verdict *gate.Verdict
	if in.Lifecycle != schemas.Completed || t.Lifecycle == schemas.Completed && task.Equal(before, t) {
		verdict = gate.AfterSave(s.Facts(), t)
	} else {
		t.Lifecycle = schemas.Active
		verdict = gate.Judge(s.Facts(), t, gate.Request{Intent: schemas.Complete, Agent: env.Agent})
		out.Notices = append(out.Notices, verdict.Warnings...)
		t.Lifecycle, t.Completion = schemas.Completed, verdict.Completion(strings.TrimSpace(in.Waiver))
		if out.Held = t.Completion == nil; out.Held {
			t.Lifecycle = schemas.Active
		} else {
			t.Rules = nil
		}
		if !out.Held && len(t.Completion.Waived) > 0 {
			out.Notices = append(out.Notices, "The gaps below were waived, which stays in the record. Tell the user so.")
		}
	}
	var more int
	if out.Gaps = budget.Prefix(budget.New(schemas.DefaultMaxChars/2), verdict.Gaps(), &more); more > 0 {
		out.Notices = append(out.Notices, fmt.Sprintf("%d more gaps are not shown; handoff lists them.", more))
	}
}

func checkpointText(out schemas.CheckpointResult) string {
	var p page
	if out.Held {
		p.line("Not completed: close the gaps below, or get a waiver from the user.")
	}
	p.line("Checkpoint %s: task %s, revision %d, %s. recordDigest %s", out.Status, out.TaskID, out.Revision, out.Lifecycle, cmp.Or(out.RecordDigest, "none"))
	p.claim(out.Claim)
	if out.Redacted > 0 {
		p.line("Secrets redacted: %d.", out.Redacted)
	}
	p.filtered(out.Filtered)
	for _, notice := range out.Notices {
		p.line("Note: %s", notice)
	}
	p.gaps(out.Gaps)
	p.entries("This resembles known dead ends", out.Deadends)
	return p.String()
}
