package store

import (
	"errors"
	"fmt"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/history"
	"github.com/cairn/cairn/store/record"
)

// Lost is work that history holds and the files have lost.
type Lost = history.Lost

func (v *History) lossWatch() history.Worktree {
	own := v.p.ownHistory()
	own.Private = func() bool { return v.s.Setup().Private }
	return own
}

// LostWork says which uncommitted work history holds and the files have lost. It names the latest, and counts the rest.
func (v *History) LostWork() []schemas.Problem {
	named, count, err := v.lossWatch().Summary()
	if err != nil {
		return []schemas.Problem{{Path: schemas.Folder, Code: schemas.ProblemUnreadable, Cause: "history could not be searched for lost work: " + disk.Cause(err), Fix: "run `cairn doctor`"}}
	}
	const most = 3
	var problems []schemas.Problem
	for _, lost := range named[:min(len(named), most)] {
		id := plain.ShellWord(lost.Ref.ID)
		problems = append(problems, schemas.Problem{
			Path: lost.Ref.Kind.Path(lost.Ref.ID), Code: schemas.ProblemLostWork,
			Cause: "history holds uncommitted work, and " + lost.Reason(),
			Fix:   fmt.Sprintf("`cairn restore %s` brings it back; if the user meant to drop it, add --dismiss", id),
		})
	}
	if more := count - len(problems); more > 0 {
		problems = append(problems, schemas.Problem{
			Path: schemas.Folder, Code: schemas.ProblemLostWork,
			Cause: fmt.Sprintf("history holds uncommitted work for %d more records", more),
			Fix:   "`cairn restore --list` shows all, and `cairn restore` brings all back",
		})
	}
	return problems
}

// Lost searches all of history, whatever earlier searches found.
func (v *History) Lost() ([]history.Lost, error) {
	lost, err := v.lossWatch().Lost()
	if err != nil {
		return nil, errors.New("cannot search history: " + disk.Cause(err))
	}
	return lost, nil
}

// keepLossReported runs before a record is saved. If git took its last revision away, the save must not end that report.
func (tx *Tx) keepLossReported(ref schemas.Ref, present []byte) {
	lost, err := tx.History.lossWatch().Overwriting(ref, present)
	switch {
	case err != nil:
		tx.Notices = append(tx.Notices, fmt.Sprintf("Git may have taken earlier work on %s (%s). `cairn log %s` shows it.", ref.ID, disk.Cause(err), plain.ShellWord(ref.ID)))
	case lost:
		tx.Notices = append(tx.Notices, fmt.Sprintf("Git took away earlier, uncommitted work on %s. `cairn restore %s` brings it back; if the user meant to drop it, add --dismiss.", ref.ID, plain.ShellWord(ref.ID)))
	}
}

// LostVersions gives lost work as Theirs. Ours is the present file, if that has work of its own, and Base what both grew from, if known.
func (v *History) LostVersions(lost history.Lost) (sides record.Sides, err error) {
	earlier := map[string]bool{}
	_, err = lost.From.Walk(lost.Ref, func(revision schemas.Revision) {
		switch {
		case revision.Number < lost.Revision:
			earlier[revision.Digest] = true
		case revision.Number == lost.Revision:
			sides.Theirs = revision.Content
		case revision.Number == lost.Revision+1 && earlier[revision.Digest]:
			sides.Base = revision.Content
		}
	})
	if err != nil || sides.Theirs == nil {
		return sides, fmt.Errorf("history no longer gives revision %d of %s. Fix: run `cairn doctor`", lost.Revision, lost.Ref.ID)
	}
	present, err := v.s.Raw(lost.Ref)
	if lost.Worktree == "" && !earlier[history.Digest(present)] {
		sides.Ours = present
	}
	return sides, err
}

// Recover ends a loss by writing content, which holds the lost work. What it replaces stays in history.
func (tx *Tx) Recover(lost history.Lost, content []byte) error {
	err := tx.restore(lost.Ref, content)
	if err != nil || lost.Worktree == "" && lost.How != schemas.LostOverwritten {
		return err
	}
	return tx.Dismiss(lost)
}

// Dismiss accepts a loss, so that it is no longer reported. The work stays in history.
func (tx *Tx) Dismiss(lost history.Lost) (err error) {
	accepted := schemas.Revision{Ref: lost.Ref, At: time.Now(), Source: schemas.SourceOutside, Git: tx.Git()}
	if lost.Worktree == "" {
		accepted.Content, err = tx.Raw(lost.Ref)
	}
	if lost.How == schemas.LostOverwritten {
		err = lost.From.Settle(lost.Ref, lost.Revision)
	} else if err == nil {
		err = lost.From.Append([]schemas.Revision{accepted})
	}
	if err != nil {
		return errors.New("cannot write history: " + disk.Cause(err))
	}
	return nil
}

// Revert makes an earlier revision the present one, and reports whether that changed the file.
// A task's own revision number goes on rising.
func (tx *Tx) Revert(revision schemas.Revision) (changed bool, err error) {
	ref := revision.Ref
	tx.restoring = true
	defer func() {
		if err == nil {
			err = tx.p.ownHistory().Settle(ref, revision.Number)
		}
	}()
	present, err := tx.Raw(ref)
	if err != nil || history.Digest(present) == revision.Digest {
		return false, err
	}
	if problem := record.Check(ref, revision.Content); problem != nil {
		return false, schemas.BadInput("revision", fmt.Sprintf("revision %d of %s is broken: %s", revision.Number, ref.ID, problem.Cause), "take another from `cairn log`")
	}
	if ref.Kind == schemas.KindTask {
		earlier, _ := record.ParseTask(ref.ID, revision.Content)
		if now, _ := tx.Task(ref.ID); now != nil && now.Revision > earlier.Revision {
			earlier.Revision = now.Revision + 1
			earlier.UpdatedAt = tx.Now()
			return true, tx.SaveTask(earlier)
		}
	}
	return true, tx.restore(ref, revision.Content)
}

// restore replaces a file that history is sure to keep, unless a newer Cairn wrote it.
func (tx *Tx) restore(ref schemas.Ref, content []byte) error {
	present, err := tx.Raw(ref)
	if err != nil {
		return err
	}
	if present != nil {
		if problem := record.Check(ref, present); problem != nil && problem.Code == schemas.ProblemNewerFormat {
			return problem
		}
	}
	tx.restoring = true
	return tx.Put(ref, content)
}
