package runner

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/paths"
	"github.com/cairn/cairn/store/results"
	"github.com/cairn/cairn/store/secrets"
)

// attempt is a case with its key taken.
type attempt struct {
	*Runner
	node     *matrix.Node
	provided map[string]schemas.Provided

	files   bound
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
	now, err := r.scan(node.Case)
	if err != nil {
		return nil, err
	}
	a := &attempt{Runner: r, node: node, provided: provided, files: now}
	a.dir, a.unstartable = r.folder(node.Dir)
	a.env = environmentOf(node.Case, a.dir)
	if a.unstartable == nil {
		a.program, a.unstartable = findProgram(node.Run[0], a.dir, a.env.all["PATH"])
	}
	a.identity = schemas.Observation{
		Basis:   schemas.Basis{Case: node.Name, Definition: node.Definition(), Inputs: now.inputs.Digest, Providers: schemas.ProvidersDigest(provided)},
		Runtime: schemas.Runtime{Platform: r.platform, Executable: a.executableDigest()},
		Open:    node.Open,
	}
	a.identity.Runtime.Environment, a.identity.Runtime.Search = a.env.digests(r.places)
	if node.Open {
		a.identity.Variables = a.env.hints(r.places)
	}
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
	return matrix.Replay(a.node.Case, a.identity.Runtime, a.Force || a.Transcript, earlierRuns{a, ctx})
}

// earlierRuns is an attempt as the choice to replay reads it.
type earlierRuns struct {
	*attempt
	ctx context.Context
}

func (e earlierRuns) Nearby() ([]schemas.Observation, error) {
	runs, err := e.cache.Nearby(e.identity.Basis)
	return slices.DeleteFunc(runs, e.lapsed), err
}

func (e earlierRuns) lapsed(o schemas.Observation) bool { return !e.files.holds(o) }

func (e earlierRuns) Variables() map[string]string { return e.identity.Variables }

func (e earlierRuns) OutputsDigest() string { return e.outputsDigest() }

func (e earlierRuns) WithShared(nearby []schemas.Observation) []schemas.Observation {
	shared, err := e.cache.Team.Observations(e.ctx, e.identity.Basis, e.platform)
	if err != nil {
		e.warn("the team's results cannot be used: " + err.Error())
	}
	shared = slices.DeleteFunc(shared, e.lapsed)
	if len(shared) == 0 {
		return nil
	}
	return results.Merge(slices.Clone(nearby), shared...)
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
	inputs := a.cache.Selected(a.files.inputs, a.node.InputFiles())
	implied := a.cache.Selected(a.files.implied, schemas.Selection{})
	return matrix.Difference(last.Basis, a.identity.Basis, matrix.ChangesSince(last, a.identity.Basis, inputs, implied))
}

func (a *attempt) warn(warning string) {
	warning, _ = secrets.Redact(warning)
	if !slices.Contains(a.warnings, warning) {
		a.warnings = append(a.warnings, warning)
	}
}
