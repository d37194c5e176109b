package gate

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// knownFailures holds for each check that the task must pass and that failed on the present files.
func knownFailures(v *Verdict) {
	// Judging looks at the files, and finding the task's checks runs git. Neither is needed while nothing has failed.
	judge := matrix.NewJudge(v.r)
	if !slices.ContainsFunc(judge.All(), func(node *matrix.Node) bool { return everFailed(v.r, node) }) {
		return
	}
	choice := Checks(v.r, judge.Plan, v.Task)
	choice.Nodes = slices.DeleteFunc(choice.Nodes, func(node *matrix.Node) bool { return !everFailed(v.r, node) })
	for _, unproven := range judge.Finish(choice).Unproven {
		if unproven.Code == matrix.Unmet {
			v.hold(schemas.NeedsEvidence, unproven.Code, unproven.Detail, unproven.Fix, unproven.Case)
		}
	}
}

func everFailed(r Reader, node *matrix.Node) bool {
	return slices.ContainsFunc(r.Runs(node.Name), func(run schemas.Observation) bool { return !run.Met })
}

// Lead says what holds the work: the one thing to do now, and the first gap of each other kind.
func (v *Verdict) Lead() string {
	lead := v.NextAction()
	gaps := v.Gaps()
	told := map[string]bool{}
	for _, gap := range gaps {
		told[gap.Code] = told[gap.Code] || strings.Contains(lead, gap.ID)
	}
	var others []string
	for _, gap := range gaps {
		if !told[gap.Code] {
			others = append(others, plain.Cut(gap.Detail, detailChars/3))
		}
		told[gap.Code] = true
	}
	if len(others) == 0 {
		return lead
	}
	return lead + " Also: " + plain.Some(others, 3) + "."
}
