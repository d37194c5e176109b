package matrix

import (
	"maps"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Attempt is a case that is about to run, with its key taken.
type Attempt interface {
	// Nearby gives the runs that this machine made on the same files, oldest first.
	Nearby() ([]schemas.Observation, error)
	// WithShared adds the team's runs to those. It gives nil if the team has none.
	WithShared(nearby []schemas.Observation) []schemas.Observation
	// OutputsDigest is empty if one of the case's outputs is missing.
	OutputsDigest() string
	// Variables is as an observation keeps them.
	Variables() map[string]string
}

// Replay finds the run that spares a new one. With none it says why, unless nothing is known of these files.
func Replay(c schemas.Case, now schemas.Runtime, forced bool, attempt Attempt) (_ *schemas.Observation, whyNot string) {
	switch {
	case !c.Declared():
		return nil, "it declares no inputs"
	case forced:
		return nil, "a fresh run was asked for"
	case now.Executable == "":
		return nil, "its executable cannot be read"
	}
	nearby, err := attempt.Nearby()
	if err != nil {
		return nil, "its stored result cannot be used: " + err.Error()
	}
	nearby = ownLast(nearby)
	found, whyNot := replayAmong(nearby, c, now, attempt)
	// The team's clocks are not ours, so nothing of theirs overrules a failure here.
	failedHere := len(nearby) > 0 && !nearby[len(nearby)-1].Met
	if found != nil || c.Open || failedHere {
		return found, whyNot
	}
	if all := attempt.WithShared(nearby); all != nil {
		return replayAmong(ownLast(all), c, now, attempt)
	}
	return nil, whyNot
}

// replayAmong takes the latest run with this executable and environment, unless one after it ended otherwise.
func replayAmong(runs []schemas.Observation, c schemas.Case, now schemas.Runtime, attempt Attempt) (_ *schemas.Observation, whyNot string) {
	if len(runs) == 0 {
		return nil, ""
	}
	latest := runs[len(runs)-1]
	if !latest.Met {
		return nil, "it did not meet its expectation on these files" + From(latest.Origin)
	}
	for i, run := range slices.Backward(runs) {
		if !run.Met || run.Result != latest.Result || run.Outputs != latest.Outputs {
			break
		}
		if runtimeDifference(run.Runtime, now) != "" {
			continue
		}
		if len(c.Outputs) > 0 && (run.Outputs == "" || run.Outputs != attempt.OutputsDigest()) {
			return nil, outputsMoved
		}
		return &runs[i], ""
	}
	whyNot = runtimeDifference(latest.Runtime, now)
	if names := differingVariables(latest.Variables, attempt.Variables()); whyNot == environmentChanged && len(names) > 0 {
		whyNot += ": " + plain.Line(plain.Some(names, 10))
	}
	return nil, whyNot
}

const environmentChanged = "its environment changed"

// differingVariables names none if the earlier ones were not kept.
func differingVariables(was, is map[string]string) (names []string) {
	if len(was) == 0 {
		return nil
	}
	all := maps.Clone(was)
	maps.Copy(all, is)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return was[name] == is[name] })
}

func runtimeDifference(was, is schemas.Runtime) string {
	switch {
	case was.Platform != is.Platform:
		return "it ran on " + was.Platform
	case was.Executable != is.Executable:
		return "its executable changed"
	case was.Environment != is.Environment:
		return environmentChanged
	case was.Search != "" && was.Search != is.Search:
		return "PATH, or another variable that picks programs, changed"
	}
	return ""
}
