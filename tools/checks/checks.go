// Package checks holds the use cases around checks that run nothing: choosing
// them, reporting on them, passing their results on, and looking after the cache.
package checks

import (
	"slices"

	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/results"
	"github.com/cairn/cairn/store/secrets"
)

// Choose gives the cases of these names, those that a task needs to finish or, with neither, all.
func Choose(s *store.Snapshot, names []string, taskName string) (matrix.Choice, error) {
	plan := matrix.NewPlan(s.Contract(), s.Checks.Platform())
	switch {
	case len(names) > 0:
		return plan.ByName("ID", names)
	case taskName == "":
		return plan.Everything(), nil
	}
	t, err := task.Named(s.Facts(), taskName, "leave out --task to run every check")
	if err != nil {
		return matrix.Choice{}, err
	}
	return gate.Checks(s.Facts(), plan, t), nil
}

// Report judges the chosen cases against the present files. It is made to be passed on, so it holds no secret.
func Report(s *store.Snapshot, choice matrix.Choice) schemas.Matrix {
	report := matrix.NewJudge(s.Facts()).Report(choice)
	secrets.RedactFields(&report.Cases)
	return report
}

// Untaken says why the gate does not take a pass of these results: it may be disturbed, overtaken by a later run, or flaky.
// For a task, it also names the checks that the runs' own changes have made due.
func Untaken(s *store.Snapshot, choice matrix.Choice, results []schemas.RunResult) []string {
	ran := slices.ContainsFunc(results, func(result schemas.RunResult) bool { return !result.Replayed })
	if !ran && s.Settings().Coverage != matrix.StrictCoverage {
		return nil // A replay has only just compared the files.
	}
	judge := matrix.NewJudge(s.Facts())
	details := judge.Untaken(choice, results)
	if ran && choice.Task != nil {
		details = schemas.Union(details, judge.Added(choice, gate.Checks(s.Facts(), judge.Plan, choice.Task))...)
	}
	secrets.RedactFields(&details)
	return details
}

// Export gives the observations of the chosen cases on the present files.
func Export(s *store.Snapshot, choice matrix.Choice) schemas.Observations {
	return schemas.Observations{SchemaVersion: schemas.FormatVersion, Origin: results.Origin(), Observations: matrix.NewJudge(s.Facts()).Exportable(choice.Nodes)}
}
