// Package health is the preflight: one verdict on the project's set-up, with its fix.
package health

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Reader is what the preflight looks at.
type Reader interface {
	Setup() schemas.Setup
	Contract() *schemas.Contract
	// Problems lists every record that cannot be used.
	Problems() []schemas.Problem
}

// Of gives the gravest thing that is wrong with the project, or clean.
func Of(r Reader) schemas.Health {
	setup := r.Setup()
	health := gravest(r, setup)
	health.Contract = contractState(r.Contract())
	health.Private = setup.Private
	return health
}

// Faults lists the files that cannot be used: project.json, then contract items, then other records.
func Faults(r Reader) []schemas.Problem {
	var faults []schemas.Problem
	if problem := r.Setup().Problem; problem != nil {
		faults = append(faults, *problem)
	}
	for _, broken := range r.Contract().Broken {
		faults = append(faults, broken.Problem)
	}
	first := len(faults)
	for _, problem := range r.Problems() {
		if !slices.ContainsFunc(faults[:first], func(known schemas.Problem) bool { return known.Path == problem.Path }) {
			faults = append(faults, problem)
		}
	}
	return faults
}

func gravest(r Reader, setup schemas.Setup) schemas.Health {
	say := func(status, detail, fix string) schemas.Health {
		return schemas.Health{Status: status, Detail: plain.Cut(detail, 200), Fix: fix}
	}
	faults := Faults(r)
	first := func(code string) int {
		return slices.IndexFunc(faults, func(fault schemas.Problem) bool { return fault.Code == code })
	}
	if at := first(schemas.ProblemNewerFormat); at >= 0 {
		return say(schemas.HealthNewerFormat, faults[at].Path+" was written by a newer Cairn", "upgrade cairn")
	}
	if at := first(schemas.ProblemMergeMarkers); at >= 0 {
		return say(schemas.HealthConflict, faults[at].Path+" holds merge markers", "run `cairn doctor --fix`, or resolve the merge by hand")
	}
	if len(faults) > 0 {
		return say(schemas.HealthInvalid, faults[0].Path+": "+faults[0].Cause, "mend the file; `cairn doctor` lists every fault")
	}
	if conflicts := contract.Conflicts(r.Contract()); len(conflicts) > 0 {
		return say(schemas.HealthConflict, conflicts[0].Detail, conflicts[0].Fix)
	}
	switch {
	case setup.Private:
		return say(schemas.HealthNotSetUp, ".cairn is private to this checkout", "`cairn init` shares it through git")
	case setup.Project == nil && len(setup.Missing) == 0:
		return say(schemas.HealthNotSetUp, "the tools work without a set-up", "`cairn init` sets up clients and sharing")
	case len(setup.Missing) > 0:
		return say(schemas.HealthIncomplete, "missing: "+plain.Some(setup.Missing, 3), "run `cairn doctor --fix`")
	case len(setup.Edited) > 0:
		return say(schemas.HealthManagedEdited, fmt.Sprintf("Cairn's text in %s was edited", plain.Some(setup.Edited, 3)), "move the edits outside the marked region, delete the region, and run `cairn doctor --fix`")
	case len(setup.Outdated) > 0:
		return say(schemas.HealthManagedDrift, fmt.Sprintf("Cairn's text in %s is missing or out of date", plain.Some(setup.Outdated, 3)), "run `cairn doctor --fix`")
	}
	return schemas.Health{Status: schemas.HealthClean}
}

func contractState(contract *schemas.Contract) string {
	state := "empty"
	for _, item := range contract.Items {
		switch item.Standing {
		case schemas.Approved:
			return "in-force"
		case schemas.Proposed, schemas.Edited:
			state = "proposed-only"
		case schemas.Deprecated:
		}
	}
	return state
}
