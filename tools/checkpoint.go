package tools

import (
	"cmp"
	"context"
	"errors"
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
	return out, err
}

func saveCheckpoint(ctx context.Context, env Env, tx *store.Tx, in schemas.CheckpointInput, out *schemas.CheckpointResult) error {
	if in.Lifecycle != schemas.Completed {
		tx.TrustWatcher()
	}
	before, err := task.ForCheckpoint(tx.Facts(), in.TaskFields, env.Agent)
	if err != nil {
		return err
	}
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
		out.Lifecycle = t.Lifecycle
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
	out.Filtered = change.Filtered
	out.Notices = append(out.Notices, change.Notices...)
	saving := gate.Checkpoint(tx.Facts(), before, after, in.TaskFields, env.Agent)
	out.Gaps, out.Held = saving.Gaps, saving.Held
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
	if err := tx.SaveTask(after); err != nil {
		return err
	}
	if len(skips) > 0 {
		tx.ForgetSkips(after)
	}
	report(schemas.Saved, after)
	return nil
}

func checkpointText(out schemas.CheckpointResult) string {
	var p markdown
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
