package matrix

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/schemas"
)

// Report judges the whole matrix.
func Report(r Reader) schemas.Matrix {
	judge := NewJudge(r)
	return judge.Report(judge.Everything())
}

// Report judges some cases and their providers.
func (j *Judge) Report(choice Choice) schemas.Matrix {
	j.judgeFor(choice.Task)
	report := schemas.Matrix{
		Coverage: cmp.Or(j.reader.Settings().Coverage, DefaultCoverage), NotCompared: NotCompared,
		Cases: []schemas.MatrixCase{}, Schedule: []schemas.Batch{}, Unapproved: Unapproved(j.contract), Withheld: choice.Withheld,
		History: schemas.MatrixHistory{Added: []string{}, Removed: j.removed(), Regressed: []string{}, Recovered: []string{}, Flaky: []string{}},
	}
	strict := report.Coverage == StrictCoverage
	var assessments []*Assessment
	for _, node := range Schedule(choice.Nodes) {
		assessment := j.Assess(node)
		runs := j.reader.Runs(node.Name)
		assessments = append(assessments, assessment)
		report.Cases = append(report.Cases, rowOf(assessment, strict))
		report.Hints = append(report.Hints, Hints(node.Case)...)
		addTrend(&report.History, assessment, runs)
		if !node.Elsewhere {
			for len(report.Schedule) <= node.depth {
				report.Schedule = append(report.Schedule, schemas.Batch{Cases: []string{}})
			}
			batch := &report.Schedule[node.depth]
			estimate := Estimate(runs)
			batch.Cases = append(batch.Cases, node.Name)
			batch.EstimatedMs += estimate
			report.EstimatedMs += estimate
		}
	}
	report.Invariants = invariants(assessments, strict)
	report.Invariants = append(report.Invariants, schemas.Invariant{
		ID: "approved", Text: "No check is unreadable, or was edited after its approval", Holds: len(choice.Withheld) == 0,
	})
	report.Ready = !slices.ContainsFunc(report.Invariants, func(invariant schemas.Invariant) bool { return !invariant.Holds })
	return report
}

// Unapproved names the checks that wait for a person.
func Unapproved(contract *schemas.Contract) []string {
	var ids []string
	for _, item := range contract.Items {
		if item.Kind == schemas.ItemCheck && (item.Standing == schemas.Proposed || item.Standing == schemas.Edited) {
			ids = append(ids, item.ID)
		}
	}
	return ids
}

func rowOf(s *Assessment, strict bool) schemas.MatrixCase {
	row := schemas.MatrixCase{
		Case: s.Name, Command: CommandLine(s.Run), Expect: cmp.Or(s.Expect, schemas.ExpectSuccess),
		Required: Asked(s.Node, strict), State: s.State, Detail: s.Detail, Changes: s.Changes,
	}
	if o := s.Latest; o != nil {
		row.Outcome = o.Outcome
		row.At = o.At
		row.DurationMs = o.DurationMs
		row.Evidence = o.Evidence
		row.ReplayKey = o.ReplayKey()
		row.Origin = o.Origin
	} else if s.State == OtherMachine {
		row.Outcome = schemas.NotApplicable
	}
	return row
}

func invariants(assessments []*Assessment, strict bool) []schemas.Invariant {
	over := func(id, text string, breaks func(*Assessment) bool) schemas.Invariant {
		invariant := schemas.Invariant{ID: id, Text: text}
		for _, s := range assessments {
			if Asked(s.Node, strict) && breaks(s) {
				invariant.BrokenBy = append(invariant.BrokenBy, s.Name)
			}
		}
		invariant.Holds = len(invariant.BrokenBy) == 0
		return invariant
	}
	list := []schemas.Invariant{
		{ID: "not-empty", Text: "At least one case is required", Holds: slices.ContainsFunc(assessments, func(s *Assessment) bool { return Asked(s.Node, strict) })},
		over("well-formed", "Each required case can run as it is written", func(s *Assessment) bool { return s.State == Invalid }),
		over("covered", "Each required case was observed on the present files", func(s *Assessment) bool { return s.Latest == nil }),
		over("expected", "Each of those observations met its expectation", func(s *Assessment) bool { return s.Latest != nil && !s.Latest.Met }),
	}
	if strict {
		list = append(list, over("stable", "No case both passed and failed on the present files", func(s *Assessment) bool { return s.Flaky }))
	}
	return list
}

// Estimate is the median length of a case's recent runs, in milliseconds; 0 when it never ran to its end.
func Estimate(runs []schemas.Observation) int64 {
	const recent = 5
	var lengths []int64
	for _, run := range slices.Backward(runs) {
		if run.Outcome != schemas.Unavailable && len(lengths) < recent {
			lengths = append(lengths, run.DurationMs)
		}
	}
	if len(lengths) == 0 {
		return 0
	}
	slices.Sort(lengths)
	return lengths[len(lengths)/2]
}

func addTrend(history *schemas.MatrixHistory, s *Assessment, runs []schemas.Observation) {
	runs = slices.DeleteFunc(slices.Clone(runs), func(run schemas.Observation) bool { return len(run.Disturbed) > 0 })
	if s.Latest != nil && (len(runs) == 0 || !runs[len(runs)-1].Same(*s.Latest)) {
		runs = append(runs, *s.Latest)
	}
	switch last := len(runs) - 1; {
	case last < 1:
		history.Added = append(history.Added, s.Name)
	case runs[last].Met && !runs[last-1].Met:
		history.Recovered = append(history.Recovered, s.Name)
	case !runs[last].Met && slices.ContainsFunc(runs, func(run schemas.Observation) bool { return run.Met }):
		history.Regressed = append(history.Regressed, s.Name)
	}

	flaky := s.Flaky
	byFiles := map[string][]schemas.Observation{}
	for _, run := range runs {
		key := run.Key() + run.Implied + run.Ignored
		byFiles[key] = append(byFiles[key], run)
		flaky = flaky || bothOutcomes(byFiles[key])
	}
	if flaky {
		history.Flaky = append(history.Flaky, s.Name)
	}
}

// removed names the cases that once ran and that no check declares now.
func (j *Judge) removed() []string {
	declared := map[string]bool{}
	for _, item := range j.contract.Items {
		if item.Kind == schemas.ItemCheck && item.Standing != schemas.Deprecated {
			for _, node := range j.expand(item) {
				declared[node.Name] = true
			}
		}
	}
	return slices.DeleteFunc(append([]string{}, j.reader.CasesRun()...), func(name string) bool { return declared[name] })
}
