package matrix

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// Attempt is a case that is about to run, with its key taken.
type Attempt interface {
	// Nearby gives the runs that this machine made on the same basis, oldest first.
	Nearby() ([]schemas.Observation, error)
	// WithShared adds the team's runs to those. It gives nil if the team has none.
	WithShared(nearby []schemas.Observation) []schemas.Observation
	// OutputsDigest is empty if one of the case's outputs is missing.
	OutputsDigest() string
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
	found, whyNot := replayAmong(nearby, c, now, attempt)
	// The team's clocks are not ours, so nothing of theirs overrules a failure here.
	failedHere := len(nearby) > 0 && !nearby[len(nearby)-1].Met
	if found != nil || c.Open || failedHere {
		return found, whyNot
	}
	if all := attempt.WithShared(nearby); all != nil {
		return replayAmong(all, c, now, attempt)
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
	return nil, runtimeDifference(latest.Runtime, now)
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
