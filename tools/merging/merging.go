// Package merging applies the task merge to files: for git, after git, and between worktrees.
package merging

import (
	"context"
	"fmt"

	"github.com/cairn/cairn/policy/merge"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/record"
)

// Outcome is what became of one task.
type Outcome struct {
	Path   string `json:"path"`
	Merged bool   `json:"merged"`
	// Remarks say what needs a person, or why the task was not merged.
	Remarks []string `json:"remarks,omitempty"`
}

// Files merges the versions of one task's file. The content is nil when the outcome is not Merged.
func Files(id string, sides record.Sides) ([]byte, Outcome) {
	outcome := Outcome{Path: schemas.KindTask.Path(id)}
	fail := func(cause string) ([]byte, Outcome) {
		outcome.Remarks = []string{plain.Line(cause)}
		return nil, outcome
	}
	ours, problem := record.ParseTask(id, sides.Ours)
	if problem != nil {
		return fail("our side cannot be read: " + problem.Cause)
	}
	theirs, problem := record.ParseTask(id, sides.Theirs)
	if problem != nil {
		return fail("their side cannot be read: " + problem.Cause)
	}
	// A base that is empty or broken is an absent one, with which the merge keeps more.
	base, _ := record.ParseTask(id, sides.Base)
	merged, err := merge.Tasks(base, ours, theirs)
	if err != nil {
		return fail(err.Error())
	}
	data, err := record.EncodeTask(merged)
	if err != nil {
		return fail(err.Error())
	}
	outcome.Merged = true
	outcome.Remarks = remarks(base, ours, theirs, merged)
	return data, outcome
}

func remarks(base, ours, theirs, merged *schemas.Task) (all []string) {
	for _, decision := range merged.Decisions {
		if len(decision.Answers) > 0 {
			all = append(all, fmt.Sprintf("decision %s is open, because the sides disagree", plain.Line(decision.ID)))
		}
	}
	if !merged.IsClosed() && (base == nil || !base.IsClosed()) && (ours.IsClosed() || theirs.IsClosed()) {
		all = append(all, "it is "+string(merged.Lifecycle)+" again, because one side closed it and the other went on")
	}
	return all
}

// ResolveConflicts merges each task that git left in conflict, and stages nothing. One that cannot be merged stays as it is.
func ResolveConflicts(ctx context.Context, project *store.Project) ([]Outcome, error) {
	if conflicts, err := project.Snapshot().Repo.Conflicts(); len(conflicts) == 0 {
		return nil, err
	}
	var outcomes []Outcome
	err := project.Write(ctx, func(tx *store.Tx) error {
		conflicts, err := tx.Repo.Conflicts()
		if err != nil {
			return err
		}
		for _, conflict := range conflicts {
			data, outcome := Files(conflict.TaskID, conflict.Sides)
			if outcome.Merged {
				if err := tx.Put(schemas.Ref{Kind: schemas.KindTask, ID: conflict.TaskID}, data); err != nil {
					return err
				}
				if conflict.Unmerged {
					outcome.Remarks = append(outcome.Remarks, "run `git add "+plain.ShellWord(outcome.Path)+"` to mark it resolved")
				}
			}
			outcomes = append(outcomes, outcome)
		}
		return nil
	})
	return outcomes, err
}

// String is the outcome on one line.
func (o Outcome) String() string {
	line := "Merged " + plain.Line(o.Path)
	if !o.Merged {
		line = "Cannot merge " + plain.Line(o.Path)
	}
	separator := ": "
	for _, remark := range o.Remarks {
		line, separator = line+separator+remark, "; "
	}
	return line
}
