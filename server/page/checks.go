package page

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
)

const runsShown = 12

type checksView struct {
	Matrix schemas.Matrix
	Cases  []caseRow
	Pager  pager
	Proven int
	Reuse  schemas.Reuse
}

type caseRow struct {
	schemas.MatrixCase
	Trends []string
	// Runs are the last few, oldest first.
	Runs []schemas.Observation
	// Output is the end of what it printed, if it fails on the present files.
	Output string
}

func checks(r request) (any, error) {
	r.TrustWatcher()
	judge := matrix.NewJudge(r.Facts())
	v := &checksView{Matrix: judge.Report(judge.Everything()), Reuse: r.Checks.Reuse()}
	outputs := map[string]string{}
	for _, node := range judge.Everything().Nodes {
		if run := judge.Assess(node).Latest; run != nil && !run.Met {
			outputs[node.Name] = strings.TrimRight(run.Output, "\n")
		}
	}
	for _, c := range v.Matrix.Cases {
		if c.State == matrix.Proven {
			v.Proven++
		}
	}
	var cases []schemas.MatrixCase
	cases, v.Pager = pageOf(r, v.Matrix.Cases)
	history := v.Matrix.History
	for _, c := range cases {
		runs := r.Checks.Runs(c.Case)
		row := caseRow{MatrixCase: c, Runs: runs[max(len(runs)-runsShown, 0):], Output: outputs[c.Case]}
		for trend, names := range map[string][]string{"flaky": history.Flaky, "regressed": history.Regressed, "recovered": history.Recovered} {
			if slices.Contains(names, c.Case) {
				row.Trends = append(row.Trends, trend)
			}
		}
		slices.Sort(row.Trends)
		v.Cases = append(v.Cases, row)
	}
	return v, nil
}
