// Package doctor checks every record and all of history, and repairs what is derived or managed.
package doctor

import (
	"context"
	"slices"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/health"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/secrets"
)

const runFix = "run `cairn doctor --fix`"

// examination is one look at a project.
type examination struct {
	s *store.Snapshot
	schemas.Diagnosis
}

// Examine checks the project, and changes none of its records.
func Examine(ctx context.Context, project *store.Project) schemas.Diagnosis {
	e := examination{s: project.Snapshot(), Diagnosis: schemas.Diagnosis{Faults: []schemas.Problem{}, Warnings: []schemas.Problem{}}}
	if err := project.IndexFault(); err != nil {
		e.warn(schemas.Folder+"/local", "index-damaged", "the saved search index cannot be used: "+disk.Cause(err), "the next read replaces it, and so does `cairn doctor --fix`")
	}
	e.setup()
	for _, kind := range schemas.Kinds {
		e.records(kind)
	}
	e.contract()
	e.Warnings = append(e.Warnings, contract.Lapses(e.s.Files, e.s.Contract())...)
	e.merges()
	e.history()
	for _, path := range project.Leftovers() {
		e.warn(path, "leftover", "it is the temporary file of a write that was stopped", runFix)
	}
	for _, path := range e.s.DamagedDrafts() {
		e.warn(path, "drafts-damaged", "it is damaged, and may hold text that you typed on the page and did not save", "open it, copy out what you need, and delete it")
	}
	if remote := e.s.Team.Remote(); remote != nil {
		if err := remote.Ping(ctx); err != nil {
			e.warn("CAIRN_REDIS_URL", "remote-unreachable", err.Error(), "check the URL and the server; local work goes on without it")
		}
	}
	e.ProjectHealth = health.Of(e.s.Facts())
	secrets.RedactFields(&e.Diagnosis) // A cause may quote a file that a person wrote.
	return e.Diagnosis
}

func (e *examination) fault(path, code, cause, fix string) {
	e.add(schemas.Problem{Path: path, Code: code, Cause: cause, Fix: fix})
}

// add takes a fault once, though one broken folder is found under each kind.
func (e *examination) add(fault schemas.Problem) {
	if fault.Path != schemas.Folder || !slices.Contains(e.Faults, fault) {
		e.Faults = append(e.Faults, fault)
	}
}

func (e *examination) warn(path, code, cause, fix string) {
	e.Warnings = append(e.Warnings, schemas.Problem{Path: path, Code: code, Cause: cause, Fix: fix})
}

func (e *examination) setup() {
	setup := e.s.Setup()
	if setup.Problem != nil {
		e.add(*setup.Problem)
	}
	for _, path := range setup.Missing {
		e.fault(path, schemas.HealthIncomplete, "it is missing", runFix)
	}
	for _, path := range setup.Outdated {
		e.fault(path, schemas.HealthManagedDrift, "Cairn's text in it is missing or out of date", runFix)
	}
	for _, path := range setup.Edited {
		e.fault(path, schemas.HealthManagedEdited, "Cairn's text in it was edited", "move the edits outside the marked region, delete the region, and "+runFix)
	}
}
