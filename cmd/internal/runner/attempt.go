package runner

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/files"
	"github.com/cairn/cairn/store/paths"
	"github.com/cairn/cairn/store/results"
	"github.com/cairn/cairn/store/secrets"
)

// attempt is a case with its key taken.
type attempt struct {
	*Runner
	node     *matrix.Node
	provided map[string]schemas.Provided

	inputs  *files.Manifest
	dir     string
	env     environment
	program string
	// unstartable says why there is no program or no folder to run it in.
	unstartable error
	// identity has the fields that are known before the run.
	identity schemas.Observation
	warnings []string
}

func (r *Runner) prepare(node *matrix.Node, provided map[string]schemas.Provided) (*attempt, error) {
	inputs, err := r.cache.Scan(node.InputFiles())
	if err != nil {
		return nil, err
	}
	a := &attempt{Runner: r, node: node, provided: provided, inputs: inputs}
	a.dir, a.unstartable = r.folder(node.Dir)
	a.env = environmentOf(node.Case, a.dir)
	if a.unstartable == nil {
		a.program, a.unstartable = findProgram(node.Run[0], a.dir, a.env.all["PATH"])
	}
	a.identity = schemas.Observation{
		Basis:   schemas.Basis{Case: node.Name, Definition: node.Definition(), Inputs: inputs.Digest, Providers: schemas.ProvidersDigest(provided)},
		Runtime: schemas.Runtime{Platform: r.platform, Executable: a.executableDigest()},
		Open:    node.Open,
	}
	a.identity.Runtime.Environment, a.identity.Runtime.Search = a.env.digests(r.places)
	return a, nil
}

func (r *Runner) folder(dir string) (string, error) {
	rel, inside := paths.Relative(r.places.project, dir)
	place := paths.Resolve(r.places.project, rel)
	if !inside || place.Outside || place.Err != nil || !place.Stamp.Mode.IsDir() {
		return "", fmt.Errorf("dir %q is not a folder inside the project", dir)
	}
	return r.project.Path(place.Real), nil
}

// executableDigest covers the program and its interpreter. It is empty if either cannot be read.
func (a *attempt) executableDigest() string {
	if a.unstartable != nil {
		return ""
	}
	digest, err := a.cache.Program(a.program)
	if err != nil {
		return ""
	}
	name := interpreterOf(a.program)
	if name == "" {
		return digest
	}
	interpreter, err := findProgram(name, a.dir, a.env.all["PATH"])
	if err == nil {
		interpreter, err = a.cache.Program(interpreter)
	}
	if err != nil {
		return ""
	}
	return schemas.ShortDigest(32, digest, interpreter)
}

// outputsDigest is empty if the case declares no outputs, or one is missing.
func (a *attempt) outputsDigest() string {
	if len(a.node.Outputs) == 0 {
		return ""
	}
	outputs, err := a.cache.Scan(a.node.OutputFiles())
	if err != nil {
		return ""
	}
	return outputs.Digest
}

// reusable finds the run that spares this one, or says why there is none.
func (a *attempt) reusable(ctx context.Context) (_ *schemas.Observation, whyNot string) {
	switch {
	case !a.node.Declared():
		return nil, "it declares no inputs"
	case a.Force || a.Transcript:
		return nil, "a fresh run was asked for"
	case a.identity.Runtime.Executable == "":
		return nil, "its executable cannot be read"
	}
	known, err := a.cache.Nearby(a.identity.Basis)
	if err != nil {
		return nil, "its stored result cannot be used: " + err.Error()
	}
	found, whyNot := a.choose(known)
	if found != nil || a.node.Open {
		return found, whyNot
	}
	shared, err := a.cache.Team.Observations(ctx, a.identity.Basis, a.platform)
	if err != nil {
		a.warn("the team's results cannot be used: " + err.Error())
	}
	// The team's clocks are not ours, so nothing of theirs overrules a failure here.
	if len(shared) == 0 || len(known) > 0 && !known[len(known)-1].Met {
		return nil, whyNot
	}
	return a.choose(results.Merge(known, shared...))
}

// choose takes the latest run with this executable and environment, unless one after it ended otherwise.
func (a *attempt) choose(known []schemas.Observation) (_ *schemas.Observation, whyNot string) {
	if len(known) == 0 {
		return nil, ""
	}
	latest, want := known[len(known)-1], a.identity.Runtime
	if !latest.Met {
		return nil, "it did not meet its expectation on these files" + matrix.From(latest.Origin)
	}
	for i, run := range slices.Backward(known) {
		if !run.Met || run.Result != latest.Result || run.Outputs != latest.Outputs {
			break
		}
		if runtimeDifference(run.Runtime, want) != "" {
			continue
		}
		if len(a.node.Outputs) > 0 && (run.Outputs == "" || run.Outputs != a.outputsDigest()) {
			return nil, "its declared outputs are missing or changed"
		}
		return &known[i], ""
	}
	return nil, runtimeDifference(latest.Runtime, want)
}

func runtimeDifference(was, is schemas.Runtime) string {
	switch {
	case was.Platform != is.Platform:
		return "it ran on " + was.Platform
	case was.Executable != is.Executable:
		return "its executable changed"
	case was.Environment != is.Environment:
		return "its environment changed"
	case was.Search != "" && was.Search != is.Search:
		return "PATH, or another variable that picks programs, changed"
	}
	return ""
}

// sinceLastRun says what parts this attempt from the case's last run here.
func (a *attempt) sinceLastRun() string {
	runs := a.cache.Own.Runs(a.node.Name)
	if len(runs) == 0 {
		return "it has not been run"
	}
	last := runs[len(runs)-1]
	if len(last.Disturbed) > 0 {
		return "its inputs changed during its last run"
	}
	return matrix.Difference(last.Basis, a.identity.Basis, a.cache.Since(last.Inputs, a.inputs, a.node.InputFiles()))
}

// disturbed takes the key again, and names the inputs that were written since it was first taken.
func (a *attempt) disturbed() []string {
	selection := a.node.InputFiles()
	after, err := a.cache.Scan(selection)
	if err != nil {
		return []string{"an input"}
	}
	touched := files.Touched(a.inputs, after)
	changes := a.cache.Showable(touched, selection)
	if len(changes.Changed) == 0 && len(touched) > 0 {
		return []string{"a protected or ignored input"}
	}
	return changes.Changed
}

func (a *attempt) warn(warning string) {
	if warning, _ = secrets.Redact(warning); !slices.Contains(a.warnings, warning) {
		a.warnings = append(a.warnings, warning)
	}
}

// Explanation is what goes into a case's key, and what a run would do now.
type Explanation struct {
	schemas.Basis
	Runtime   schemas.Runtime `json:"runtime"`
	ReplayKey string          `json:"replayKey"`
	Program   string          `json:"program"`
	Variables []string        `json:"variables"`
	Files     int             `json:"files"`
	Replays   bool            `json:"replays"`
	WhyNot    string          `json:"whyNot,omitempty"`
}

// Explain takes a case's key without running anything.
func (r *Runner) Explain(ctx context.Context, standing *matrix.Standing) (Explanation, error) {
	if standing.Basis.Case == "" {
		return Explanation{}, errors.New(standing.Name + " has no key yet: " + standing.Detail)
	}
	a, err := r.prepare(standing.Node, standing.Provided)
	if err != nil {
		return Explanation{}, err
	}
	found, whyNot := a.reusable(ctx)
	if found == nil && whyNot == "" {
		whyNot = a.sinceLastRun()
	}
	return Explanation{
		Basis: a.identity.Basis, Runtime: a.identity.Runtime, ReplayKey: a.identity.ReplayKey(), Program: a.program,
		Variables: a.env.keyed.names(), Files: len(a.inputs.Files), Replays: found != nil, WhyNot: whyNot,
	}, nil
}
