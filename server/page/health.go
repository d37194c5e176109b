package page

import (
	"github.com/cairn/cairn/policy/health"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/tools/doctor"
	"github.com/cairn/cairn/tools/status"
)

type healthView struct {
	Health   schemas.Health
	Findings []finding
	Pager    pager
	// Examined is set after the doctor's check, which reads every record and so runs only when asked for.
	Examined *schemas.Diagnosis
}

type finding struct {
	schemas.Problem
	Warning bool
}

func diagnosis(r request) (any, error) {
	r.TrustWatcher()
	v := &healthView{Health: health.Of(r.Facts())}
	faults := status.Problems(r.Snapshot)
	var warnings []schemas.Problem
	if r.query.Has("full") {
		v.Examined = new(doctor.Examine(r.ctx, r.Project()))
		faults, warnings = v.Examined.Faults, v.Examined.Warnings
	}
	for i, problem := range append(faults[:len(faults):len(faults)], warnings...) {
		v.Findings = append(v.Findings, finding{problem, i >= len(faults)})
	}
	v.Findings, v.Pager = pageOf(r, v.Findings)
	return v, nil
}
