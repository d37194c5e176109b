package tools

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

func init() {
	register(definition[schemas.CheckpointInput, schemas.CheckpointResult]{
		name:  "checkpoint",
		title: "Save a task's state",
		description: "Save a task so any agent can resume it. Start with title, origin, writeTargets, read and intent: you get the gate and rules. " +
			"Then send only what is new; entries merge. Finish with lifecycle completed.",
		idempotent: true, positional: "taskId",
		handle: Checkpoint, render: checkpointText,
		exit: func(out schemas.CheckpointResult) int {
			switch {
			case out.HandoffResult != nil:
				return gateExit(*out.HandoffResult)
			case slices.ContainsFunc(out.Gaps, func(gap schemas.Gap) bool { return gap.Code == gate.CodeRoleUnknown }):
				return ExitBlocked
			case out.Status == schemas.Conflict || out.Held:
				return ExitHold
			}
			return ExitReady
		},
	})
}

// Checkpoint merges fields into a task, and saves it if anything changed. With an intent, it then asks the gate.
func Checkpoint(ctx context.Context, env Env, in schemas.CheckpointInput) (out schemas.CheckpointResult, err error) {
	if err := checkConsumer(in.ConsumerRunID); err != nil {
		return out, err
	}
	out.Redacted = secrets.RedactFields(&in.TaskFields)
	// The lock lives in .cairn, and bad input must not create that.
	if s := env.Project.Snapshot(); !s.Setup().HasFolder {
		before, err := task.ForCheckpoint(s.Facts(), in.TaskFields, env.Agent)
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
	plans := append([]string{in.NextAction}, in.Pending...)
	if err == nil && (in.NextAction != "" || in.LastError != "" || len(in.Pending) > 0) {
		out.Deadends = knowledge.Warnings(written.Facts(), plans, in.LastError)
	}
	// A call that completes the task has had its verdict.
	if err != nil || in.Intent == "" || in.Lifecycle == schemas.Completed || out.Status == schemas.Conflict {
		return out, err
	}
	verdict, err := Handoff(ctx, env, schemas.HandoffInput{TaskID: out.TaskID, Intent: in.Intent, ConsumerRunID: in.ConsumerRunID, Read: in.Read, MaxChars: in.MaxChars})
	if err != nil {
		return out, fmt.Errorf("task %s was saved, but the gate gave no answer: %w", out.TaskID, err)
	}
	return withVerdict(out, verdict), nil
}

// withVerdict joins the two answers. What both have goes into the checkpoint's fields, which hide the verdict's in JSON.
func withVerdict(out schemas.CheckpointResult, verdict schemas.HandoffResult) schemas.CheckpointResult {
	schemas.FillEmptyLists(&verdict)
	out.Gaps = verdict.Gaps
	for _, path := range verdict.Filtered {
		if !slices.Contains(out.Filtered, path) {
			out.Filtered = append(out.Filtered, path)
		}
	}
	for _, deadend := range verdict.Deadends {
		if !slices.ContainsFunc(out.Deadends, func(warned schemas.Entry) bool { return warned.ID == deadend.ID }) {
			out.Deadends = append(out.Deadends, deadend)
		}
	}
	out.HandoffResult = &verdict
	return out
}

func saveCheckpoint(ctx context.Context, env Env, tx *store.Tx, in schemas.CheckpointInput, out *schemas.CheckpointResult) error {
	if in.Lifecycle != schemas.Completed {
		tx.TrustWatcher()
	}
	before, err := task.ForCheckpoint(tx.Facts(), in.TaskFields, env.Agent)
	if err != nil {
		return err
	}
	in.Lifecycle = task.LifecycleFor(before, in)
	stored, _ := tx.Task(before.ID)
	// Where the disk ignores case, another task's file opens under this id.
	if file := schemas.KindTask.Path(before.ID); before.ID != "" && (stored == nil || tx.Files.File(file).Real != file) {
		if err := task.CheckCase(before.ID, tx.Catalog.Listed(schemas.KindTask, "")); err != nil {
			return err
		}
	}
	skips := tx.UnsavedSkips(before)
	for _, skipped := range skips {
		in.Investigated = append(in.Investigated, task.SkipOf(skipped))
	}
	report := func(status string, t *schemas.Task) {
		out.Status = status
		out.TaskID = t.ID
		out.Revision = t.Revision
		out.Lifecycle = t.LifecycleOrActive()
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
	}

	change, err := task.Apply(tx.Facts(), before, in.TaskFields)
	if err != nil {
		return err
	}
	after := change.Task
	if in.Lifecycle == schemas.Completed && after.IsActive() {
		if err := env.confirmWorktree(tx.Snapshot, after); err != nil {
			return err
		}
	}
	out.Filtered = change.Filtered
	out.Notices = append(out.Notices, change.Notices...)
	saving := gate.Checkpoint(tx.Facts(), before, after, in.TaskFields, env.Agent)
	out.Gaps, out.Held = saving.Gaps, saving.Held
	if in.Lifecycle == schemas.Completed && out.Gaps == nil {
		out.Gaps = []schemas.Gap{} // Only a gate that was asked can say that there are none.
	}
	out.Notices = append(out.Notices, saving.Notices...)
	out.Claim, err = applyClaim(ctx, env, tx, after, in.Claim)
	if held, ok := errors.AsType[*schemas.HeldError](err); ok {
		report(schemas.Conflict, before)
		out.Claim = &held.Claim
		out.Notices = []string{held.Error() + ", so nothing was saved. " + held.Claim.WayOn() + "."}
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

	after.Revision = before.Revision + 1
	after.UpdatedAt = tx.Now()
	if err := tx.SaveTaskAfterRemoval(after, task.AfterRemoval(tx.Facts(), before, in.Remove)); err != nil {
		return err
	}
	if len(skips) > 0 {
		tx.ForgetSkips(after)
	}
	out.Notices = append(out.Notices, keepAnswers(tx, before, after)...)
	report(schemas.Saved, after)
	return nil
}

func checkpointText(out schemas.CheckpointResult) string {
	var p markdown
	if out.Held {
		p.line("Not completed: close the gaps below, or get a waiver from the user.")
	}
	p.line("Checkpoint %s: task %s, revision %d, %s.", out.Status, out.TaskID, out.Revision, out.Lifecycle)
	p.claim(out.Claim)
	if out.Redacted > 0 {
		p.line("Secrets redacted: %d.", out.Redacted)
	}
	p.filtered(out.Filtered)
	for _, notice := range out.Notices {
		p.line("Note: %s", notice)
	}
	if out.HandoffResult != nil {
		verdict := *out.HandoffResult
		verdict.Deadends = out.Deadends
		verdict.Filtered = nil
		return p.String() + HandoffText(verdict)
	}
	p.gaps(out.Gaps)
	p.entries("This resembles known dead ends", out.Deadends)
	return p.String()
}
