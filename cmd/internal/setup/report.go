package setup

import (
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
)

// Report is what init or uninstall did, or would do.
type Report struct {
	DryRun   bool              `json:"dryRun,omitempty"`
	Clients  []string          `json:"clients,omitempty"`
	Changes  []Change          `json:"changes,omitempty"`
	Notes    []string          `json:"notes,omitempty"`
	Problems []schemas.Problem `json:"problems,omitempty"` // what could not be done
	Next     []string          `json:"next,omitempty"`
	// Importable means that the project has rules, notes or tasks for `cairn import`.
	Importable bool `json:"importable,omitempty"`
	// DeadReferences counts the paths and scripts that the instruction files name, and that are gone.
	DeadReferences int `json:"deadReferences,omitempty"`
}

// Change is one file that was created, updated or deleted.
type Change struct {
	Action string `json:"action"`
	Path   string `json:"path"`
	What   string `json:"what"`
}

const (
	actionCreate = "create"
	actionUpdate = "update"
	actionDelete = "delete"
)

// do makes a change, unless this is a dry run, and reports it or its failure.
func (r *Report) do(action, path, what string, write func() error) error {
	if !r.DryRun {
		if err := write(); err != nil {
			r.fail(path, disk.Cause(err), fixFor(err)+" and run the command again")
			return fmt.Errorf("cannot %s %s: %s", action, path, disk.Cause(err))
		}
	}
	r.Changes = append(r.Changes, Change{action, path, what})
	return nil
}

func fixFor(err error) string {
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "put git on your PATH"
	case errors.Is(err, store.ErrServerRuns):
		return "close the agent's client"
	}
	return "make it writable"
}

func (r *Report) note(path, text string) {
	if line := path + ": " + text + "."; !slices.Contains(r.Notes, line) {
		r.Notes = append(r.Notes, line)
	}
}

func (r *Report) fail(path, cause, fix string) {
	if !slices.ContainsFunc(r.Problems, func(p schemas.Problem) bool { return p.Path == path && p.Cause == cause }) {
		r.Problems = append(r.Problems, schemas.Problem{Path: path, Code: schemas.ProblemInvalid, Cause: cause, Fix: fix})
	}
}

// Text renders the report for a terminal.
func (r *Report) Text() string {
	var out strings.Builder
	switch {
	case len(r.Changes) == 0:
		out.WriteString("Nothing to change.\n")
	case r.DryRun:
		out.WriteString("A dry run: nothing was written. It would:\n")
	}
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	for _, change := range r.Changes {
		_, _ = fmt.Fprintf(table, "  %s\t%s\t%s\n", change.Action, plain.Line(change.Path), plain.Line(change.What))
	}
	_ = table.Flush() // A Builder takes every write.

	var problems []string
	for _, problem := range r.Problems {
		problems = append(problems, problem.Error()+".")
	}
	section(&out, "Notes:", r.Notes)
	section(&out, "Left as it was:", problems)
	section(&out, "Still to do:", r.Next)
	return out.String()
}

func section(out *strings.Builder, heading string, lines []string) {
	if len(lines) > 0 {
		out.WriteString("\n" + heading + "\n")
	}
	for _, line := range lines {
		out.WriteString("  - " + plain.Line(line) + "\n")
	}
}
