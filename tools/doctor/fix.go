package doctor

import (
	"context"
	"errors"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/tools/merging"
)

// Fix repairs what is derived or managed, and examines the result. It never overwrites what a
// person edited, and restores nothing. A repair that fails is a fault, and the others go on.
func Fix(ctx context.Context, project *store.Project) schemas.Diagnosis {
	var fixed []string
	var failed []schemas.Problem
	did := func(done []string, err error) {
		fixed = append(fixed, done...)
		if err != nil {
			failed = append(failed, schemas.Problem{Path: schemas.Folder, Code: "repair-failed", Cause: err.Error()})
		}
	}
	if problem := project.Snapshot().Setup().Problem; problem != nil && problem.Code == schemas.ProblemNewerFormat {
		return Examine(ctx, project)
	}
	did(sweep(project), nil)
	did(project.RepairSetup(ctx))
	did(project.RepairHistory(ctx))
	outcomes, err := merging.ResolveConflicts(ctx, project)
	did(nil, err)
	for _, outcome := range outcomes {
		if outcome.Merged {
			fixed = append(fixed, outcome.String())
		} else {
			failed = append(failed, schemas.Problem{Path: outcome.Path, Code: "repair-failed", Cause: outcome.String(), Fix: "resolve the conflict in the file"})
		}
	}
	did(reindex(project))
	diagnosis := Examine(ctx, project)
	diagnosis.Fixed = fixed
	diagnosis.Faults = append(diagnosis.Faults, failed...)
	return diagnosis
}

// reindex rebuilds even an index that looks sound, since only reading every file can prove it.
func reindex(project *store.Project) (done []string, err error) {
	if !project.Snapshot().Setup().HasFolder {
		return nil, nil
	}
	if project.IndexFault() != nil {
		done = []string{"rebuilt the search index"}
	}
	if err := project.RebuildIndex(); err != nil {
		return nil, errors.New("cannot rebuild the search index: " + disk.Cause(err))
	}
	return done, nil
}

func sweep(project *store.Project) (removed []string) {
	before := project.Leftovers()
	project.SweepLeftovers()
	after := project.Leftovers()
	for _, path := range before {
		if !slices.Contains(after, path) {
			removed = append(removed, "removed "+path)
		}
	}
	return removed
}
