package review

import (
	"bytes"
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Batch is some verdicts that were recorded together, with what it takes to undo them.
type Batch struct {
	Settled []schemas.Settled
	files   []settledFile
	// pins are the rules that each active task worked under before.
	pins map[string][]schemas.RulePin
}

type settledFile struct {
	ref           schemas.Ref
	before, after []byte
	task          *schemas.Task // as it was, for a transfer
}

// Undo puts the records of a batch back as they were. If one has changed since, it changes none.
func Undo(ctx context.Context, p *store.Project, batch Batch) error {
	return p.Write(ctx, func(tx *store.Tx) error {
		for _, file := range batch.files {
			present, err := tx.Raw(file.ref)
			if err != nil {
				return err
			}
			if !bytes.Equal(present, file.after) {
				return fmt.Errorf("%w; %w", schemas.BadInput("id", file.ref.Name()+" changed after the verdict", "open it, and give another verdict"), ErrChanged)
			}
		}
		for _, file := range batch.files {
			if err := file.putBack(tx); err != nil {
				return err
			}
		}
		if batch.pins == nil {
			return nil
		}
		return batch.unpin(tx)
	})
}

// putBack never lowers a task's revision, by which agents and merges tell its versions apart.
func (f settledFile) putBack(tx *store.Tx) error {
	if f.task == nil {
		return tx.Put(f.ref, f.before)
	}
	present, problem := tx.Task(f.ref.ID)
	if problem != nil {
		return problem
	}
	t := task.Clone(present)
	t.Role, t.Transfer = f.task.Role, f.task.Transfer
	return saveTask(tx, t)
}

// unpin gives each task its earlier pins on the batch's rules. A pin on a rule that has lost its approval would hold the task.
func (b Batch) unpin(tx *store.Tx) error {
	settled := func(pin schemas.RulePin) bool {
		return slices.ContainsFunc(b.files, func(file settledFile) bool { return file.ref == schemas.Ref{Kind: schemas.KindRule, ID: pin.ID} })
	}
	for _, t := range tx.Catalog.ActiveTasks() {
		earlier := slices.DeleteFunc(slices.Clone(b.pins[t.ID]), func(pin schemas.RulePin) bool { return !settled(pin) })
		if len(earlier) == 0 && !slices.ContainsFunc(t.Rules, settled) {
			continue
		}
		t = task.Clone(t)
		t.Rules = append(slices.DeleteFunc(slices.Clone(t.Rules), settled), earlier...)
		t.Revision++
		if err := tx.SaveTask(t); err != nil {
			return err
		}
	}
	return pinRules(tx)
}
