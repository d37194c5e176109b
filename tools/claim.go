package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/record"
)

// maxTakeovers is how many a task keeps; history has the rest.
const maxTakeovers = 20

// ClaimInput is what `cairn claim` asks for.
type ClaimInput struct {
	TaskID   string
	Next     bool
	Takeover bool
	Length   time.Duration
}

// applyClaim does a checkpoint's part of a lease, before the task is saved: "" renews, and closing or parking the task releases.
// It may record a takeover in the task. A lease in the way of an action gives a *schemas.HeldError.
func applyClaim(ctx context.Context, env Env, tx *store.Tx, t *schemas.Task, action string) (*schemas.Claim, error) {
	if t.Lifecycle == schemas.Planned && (action == schemas.ClaimTake || action == schemas.ClaimTakeover) {
		task.Start(tx.Facts(), t)
	}
	if action != "" || !t.IsActive() {
		// A checkpoint that is going to be refused must leave the lease alone.
		if _, err := record.EncodeTask(t); err != nil {
			return nil, err
		}
	}
	outcome, err := changeClaim(ctx, env, tx, t, action, 0)
	if err == nil && !t.IsActive() && outcome.Claim != nil && outcome.Claim.Mine {
		// The caller may work under the lease, so it may also end the work.
		_, err = tx.ChangeClaim(ctx, store.ClaimRequest{TaskID: t.ID, Agent: env.claimant(), Action: store.ClaimFinish})
		outcome.Claim = nil
	}
	if err != nil && action == "" {
		tx.Notices = append(tx.Notices, "The claim was left as it was: "+err.Error()+".")
		return nil, nil
	}
	if outcome.Released && outcome.Doubt != "" {
		tx.Notices = append(tx.Notices, "Released, but "+outcome.Doubt+".")
	}
	return outcome.Claim, err
}

func changeClaim(ctx context.Context, env Env, tx *store.Tx, t *schemas.Task, action string, length time.Duration) (store.ClaimOutcome, error) {
	outcome, err := tx.ChangeClaim(ctx, store.ClaimRequest{TaskID: t.ID, Agent: env.claimant(), Action: action, Length: length})
	if outcome.Displaced != "" {
		kept := t.Takeovers[max(0, len(t.Takeovers)+1-maxTakeovers):]
		t.Takeovers = append(slices.Clip(kept), schemas.Takeover{From: outcome.Displaced, To: outcome.Claim.Holder, At: tx.Now()})
	}
	return outcome, err
}

func (env Env) claimant() store.Claimant {
	// A name that a person gave outlives the process.
	connected := env.Agent != "" && env.Agent != os.Getenv("CAIRN_AGENT")
	return store.Claimant{ID: env.Agent, Label: cmp.Or(env.Agent, "command line"), Connected: connected}
}

// Claim takes a lease on the named task, on the next one that is ready, or on the one that brief would resume.
func Claim(ctx context.Context, env Env, in ClaimInput) (result schemas.ClaimResult, err error) {
	if in.Next {
		return claimNext(ctx, env, in)
	}
	// Looking first keeps a refused request from creating .cairn.
	if _, err := task.ToClaim(env.Project.Snapshot().Facts(), in.TaskID, env.Agent); err != nil {
		return result, err
	}
	err = env.Project.Write(ctx, func(tx *store.Tx) error {
		t, err := task.ToClaim(tx.Facts(), in.TaskID, env.Agent)
		if err == nil {
			result, err = claimOne(ctx, env, tx, task.Clone(t), in)
		}
		return err
	})
	return result, err
}

func claimNext(ctx context.Context, env Env, in ClaimInput) (schemas.ClaimResult, error) {
	result := schemas.ClaimResult{Status: schemas.ClaimNoneReady, NextAction: "No task is both ready and unclaimed. `cairn brief` shows who holds each, and what it awaits"}
	if len(task.Unclaimed(env.Project.Snapshot().Facts(), env.Agent)) == 0 {
		return result, nil
	}
	err := env.Project.Write(ctx, func(tx *store.Tx) error {
		for t := range task.NextToClaim(tx.Facts(), env.Agent) {
			// Another worktree may have taken it since the list was made.
			tried, err := claimOne(ctx, env, tx, task.Clone(t), in)
			if err != nil || tried.Status == schemas.ClaimTaken {
				result = tried
				return err
			}
		}
		return nil
	})
	return result, err
}

func claimOne(ctx context.Context, env Env, tx *store.Tx, t *schemas.Task, in ClaimInput) (schemas.ClaimResult, error) {
	action := schemas.ClaimTake
	if in.Takeover {
		action = schemas.ClaimTakeover
	}
	outcome, err := changeClaim(ctx, env, tx, t, action, in.Length)
	if held, ok := errors.AsType[*schemas.HeldError](err); ok {
		return schemas.ClaimResult{Status: schemas.ClaimHeld, TaskID: t.ID, Claim: &held.Claim, NextAction: held.Claim.WayOn()}, nil
	}
	starts := t.Lifecycle == schemas.Planned
	if err == nil && (starts || outcome.Displaced != "") {
		if starts {
			task.Start(tx.Facts(), t)
			task.Observe(tx.Facts(), t)
		}
		t.Revision++
		t.UpdatedAt = tx.Now()
		if err := tx.SaveTask(t); err != nil {
			return schemas.ClaimResult{}, fmt.Errorf("the claim was taken, but the task does not record it: %w", err)
		}
	}
	return schemas.ClaimResult{
		Status: schemas.ClaimTaken, TaskID: t.ID, Claim: outcome.Claim, TakenFrom: outcome.Displaced, Remark: outcome.Doubt,
		NextAction: "Run `cairn brief " + plain.ShellWord(t.ID) + "`. Each checkpoint renews the claim",
	}, err
}

// Release ends the caller's lease on the named task, or its only lease. The task's file need not exist.
func Release(ctx context.Context, env Env, name string) (schemas.ClaimResult, error) {
	id, err := task.ToRelease(env.Project.Snapshot().Facts(), name, env.Agent)
	result := schemas.ClaimResult{Status: schemas.ClaimUnclaimed, TaskID: id}
	if id == "" {
		return result, err
	}
	err = env.Project.Write(ctx, func(tx *store.Tx) error {
		outcome, err := tx.ChangeClaim(ctx, store.ClaimRequest{TaskID: id, Agent: env.claimant(), Action: schemas.ClaimRelease})
		if held, ok := errors.AsType[*schemas.HeldError](err); ok {
			result.Status, result.Claim = schemas.ClaimHeld, &held.Claim
			result.NextAction = "Only its holder releases a claim. To end it all the same, run `cairn claim " + plain.ShellWord(id) + " --takeover`, which is recorded, and release that"
			return nil
		}
		if outcome.Released {
			result.Status, result.Remark = schemas.ClaimReleased, outcome.Doubt
		}
		return err
	})
	return result, err
}
