package schemas

import (
	"encoding/json"
	"strings"
	"time"
)

// Observation is one run of a case, bound to the files that it ran on. Only the CLI makes one.
type Observation struct {
	Basis
	Runtime    Runtime   `json:"runtime"`
	Command    string    `json:"command"`
	Outcome    string    `json:"outcome" jsonschema:"enum=passed,enum=failed,enum=not-applicable,enum=unavailable"`
	Met        bool      `json:"met" jsonschema_description:"It met its expectation"`
	Reason     string    `json:"reason,omitempty"`
	Detail     string    `json:"detail,omitempty"`
	ExitCode   int       `json:"exitCode"`
	At         time.Time `json:"at"`
	DurationMs int64     `json:"durationMs"`
	// Output is the end of what it printed. Only `cairn run` keeps Stderr apart.
	Output       string   `json:"output,omitempty"`
	Stderr       string   `json:"stderr,omitempty"`
	DroppedBytes int64    `json:"droppedBytes,omitempty"`
	Result       string   `json:"result,omitempty" jsonschema_description:"The JSON that it printed for its dependents"`
	Outputs      string   `json:"outputsDigest,omitempty"`
	Evidence     string   `json:"evidenceDigest,omitempty"`
	Implied      string   `json:"impliedDigest,omitempty" jsonschema_description:"Of the files that it reads besides its inputs, without those written"`
	Ignored      string   `json:"ignoredDigest,omitempty" jsonschema_description:"Of the active tasks' files that git ignores"`
	Written      []string `json:"written,omitempty" jsonschema_description:"Those of either kind that the command itself makes"`
	// Variables has a few bits of each value in the key of `cairn run`: enough to name one that changed, too few to guess it.
	Variables map[string]string `json:"variables,omitempty"`
	// Disturbed names inputs that were written during the run. Such a pass proves nothing; such a failure still holds.
	Disturbed []string `json:"disturbed,omitempty"`
	Origin    string   `json:"origin,omitempty" jsonschema_description:"Set when it was not made in this worktree"`
	Open      bool     `json:"open,omitempty" jsonschema_description:"It is of a command given to cairn run, and proves no check"`
}

// The outcomes of a run.
const (
	Passed        = "passed"
	Failed        = "failed"
	NotApplicable = "not-applicable"
	Unavailable   = "unavailable"
)

// Why a run did not meet its expectation.
const (
	ReasonExitCode          = "nonzero-exit"
	ReasonUnexpectedSuccess = "unexpected-success"
	ReasonFragmentMissing   = "output-fragment-missing"
	ReasonStartFailed       = "command-start-failed"
	ReasonTimeout           = "command-timeout"
	ReasonOutputLimit       = "command-output-limit-exceeded"
	ReasonSignal            = "command-terminated-by-signal"
	ReasonTranscript        = "command-transcript-unavailable"
	ReasonCancelled         = "execution-cancelled"
	ReasonInvalid           = "invalid-options"
	ReasonInputs            = "inputs-unavailable"
	ReasonDependency        = "dependency-not-passed"
	ReasonPlatform          = "other-platform"
)

// Basis is the part of a run's identity that can be checked from the project alone.
type Basis struct {
	Case       string `json:"case"`
	Definition string `json:"definitionDigest"`
	Inputs     string `json:"inputsDigest"`
	Providers  string `json:"providersDigest,omitempty"`
}

// Key is what observations are kept by.
func (b Basis) Key() string { return ShortDigest(32, b.Case, b.Definition, b.Inputs, b.Providers) }

// Runtime is the part of a run's identity that only the shell which runs it can see.
type Runtime struct {
	Platform    string `json:"platform"`
	Executable  string `json:"executableDigest,omitempty"`
	Environment string `json:"environmentDigest,omitempty"`
	// Search covers where this machine looks for programs. It is dropped when the observation leaves the machine.
	Search string `json:"searchDigest,omitempty"`
}

// ReplayKey is the same on any machine that would repeat exactly this run.
func (o Observation) ReplayKey() string {
	return ShortDigest(32, o.Key()+o.Implied, o.Runtime.Platform, o.Runtime.Executable, o.Runtime.Environment)
}

// Same reports whether two observations are copies of one run.
func (o Observation) Same(other Observation) bool {
	return o.Basis == other.Basis && o.At.Equal(other.At)
}

// EvidenceDigest identifies what the run showed, whatever its blank lines and indentation.
func (o Observation) EvidenceDigest() string {
	var lines []string
	for line := range strings.Lines(o.Output + "\n" + o.Stderr) {
		line = strings.TrimSpace(line)
		if line != "" {
			lines = append(lines, line)
		}
	}
	return Digest(struct {
		Provided Provided `json:"provided"`
		Reason   string   `json:"reason"`
		Lines    []string `json:"lines"`
	}{Provided{Outcome: o.Outcome, Met: o.Met, ExitCode: o.ExitCode}, o.Reason, append(lines, o.Result)})
}

// Provided is what a check hands to its direct dependents.
type Provided struct {
	Outcome  string          `json:"outcome"`
	Met      bool            `json:"met"`
	ExitCode int             `json:"exitCode"`
	Result   json.RawMessage `json:"result,omitempty"`
	Outputs  string          `json:"outputsDigest,omitempty"`
}

// Provided is the observation as its dependents see it.
func (o Observation) Provided() Provided {
	if o.Outcome != Passed && o.Outcome != Failed {
		return Provided{Outcome: o.Outcome}
	}
	return Provided{Outcome: o.Outcome, Met: o.Met, ExitCode: o.ExitCode, Result: json.RawMessage(o.Result), Outputs: o.Outputs}
}

// ProvidersDigest identifies the results that a case is handed, by provider.
func ProvidersDigest(provided map[string]Provided) string {
	if len(provided) == 0 {
		return ""
	}
	// Not canonical JSON, which would round the large numbers in a result.
	data, _ := json.Marshal(provided)
	return DigestBytes(data)
}

// Observations is the file that `cairn check --export` writes and `--import` reads.
type Observations struct {
	SchemaVersion int           `json:"schemaVersion"`
	Origin        string        `json:"origin,omitempty"`
	Observations  []Observation `json:"observations"`
}
