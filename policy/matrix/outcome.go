package matrix

import (
	"fmt"

	"github.com/cairn/cairn/schemas"
)

// Refusal is why a case is not started.
type Refusal struct{ Outcome, Reason, Detail string }

// CannotStart says why a case does not run on this platform after these results of its providers, or is nil.
func CannotStart(node *Node, platform string, provided map[string]schemas.Provided) *Refusal {
	switch {
	case node.Fault != "":
		return &Refusal{schemas.Unavailable, schemas.ReasonInvalid, node.Fault}
	case node.Elsewhere:
		return &Refusal{schemas.NotApplicable, schemas.ReasonPlatform, "it does not run on " + platform}
	}
	for _, provider := range node.Providers {
		if provider.Needed && !provided[provider.Name].Met {
			return &Refusal{schemas.Unavailable, schemas.ReasonDependency, fmt.Sprintf("it needs %s, which did not meet its expectation", provider.Name)}
		}
	}
	return nil
}

// Conclude says of a run that exited by itself how it ended, and whether that is what the case expects.
func Conclude(o *schemas.Observation, c schemas.Case, fragmentFound bool) {
	o.Outcome = schemas.Passed
	if o.ExitCode != 0 {
		o.Outcome = schemas.Failed
	}
	switch expectsFailure := c.Expect == schemas.ExpectFailure; {
	case o.ExitCode != 0 && !expectsFailure:
		o.Reason = schemas.ReasonExitCode
		o.Detail = fmt.Sprintf("exit code %d", o.ExitCode)
	case o.ExitCode == 0 && expectsFailure:
		o.Reason, o.Detail = schemas.ReasonUnexpectedSuccess, "exit code 0, where a failure is expected"
	case !fragmentFound:
		o.Reason = schemas.ReasonFragmentMissing
		o.Detail = fmt.Sprintf("its output lacks %q", c.Output)
	default:
		o.Met = true
	}
}

// Tally counts how the cases of one `cairn check` ended. Replayed are among those that are Met.
type Tally struct {
	Met, Replayed, NotApplicable, Withheld int
	Unmet                                  []string
}

// Count tallies the results of a choice.
func Count(results []schemas.RunResult, withheld int) Tally {
	tally := Tally{Withheld: withheld}
	for _, result := range results {
		switch {
		case result.Outcome == schemas.NotApplicable:
			tally.NotApplicable++
			continue
		case !result.Met:
			tally.Unmet = append(tally.Unmet, result.Case)
			continue
		case result.Replayed:
			tally.Replayed++
		}
		tally.Met++
	}
	return tally
}

// Passed is true only if something met its expectation, and nothing that applies fell short.
func (t Tally) Passed() bool { return t.Met > 0 && len(t.Unmet) == 0 && t.Withheld == 0 }
