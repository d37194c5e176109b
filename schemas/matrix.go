package schemas

import "time"

// Matrix is every approved check on every target, judged against the present files.
type Matrix struct {
	Ready       bool          `json:"ready" jsonschema_description:"There is a case to prove, and every invariant holds"`
	Coverage    string        `json:"coverage" jsonschema:"enum=default,enum=strict"`
	Cases       []MatrixCase  `json:"cases"`
	Invariants  []Invariant   `json:"invariants"`
	Schedule    []Batch       `json:"schedule"`
	EstimatedMs int64         `json:"estimatedMs" jsonschema_description:"One after another, from past runs"`
	History     MatrixHistory `json:"history"`
	Hints       []Hint        `json:"hints,omitempty"`
	Unapproved  []string      `json:"unapproved,omitempty" jsonschema_description:"Checks that neither run nor prove until a person approves them"`
	Withheld    []string      `json:"withheld,omitempty" jsonschema_description:"Why checks that belong in the matrix cannot run"`
	NotCompared []string      `json:"notCompared"`
}

// MatrixCase is where one case stands.
type MatrixCase struct {
	Case     string `json:"case"`
	Command  string `json:"command"`
	Expect   string `json:"expect"`
	Required bool   `json:"required"`
	State    string `json:"state"`
	Detail   string `json:"detail,omitempty"`
	Changes
	Outcome    string    `json:"outcome,omitempty"`
	At         time.Time `json:"at,omitzero"`
	DurationMs int64     `json:"durationMs,omitempty"`
	Evidence   string    `json:"evidenceDigest,omitempty"`
	ReplayKey  string    `json:"replayKey,omitempty"`
	Origin     string    `json:"origin,omitempty"`
}

// Invariant is a statement about the whole matrix, with the cases that break it.
type Invariant struct {
	ID       string   `json:"id"`
	Text     string   `json:"text"`
	Holds    bool     `json:"holds"`
	BrokenBy []string `json:"brokenBy,omitempty"`
}

// Batch is cases whose providers are all in earlier batches.
type Batch struct {
	Cases       []string `json:"cases"`
	EstimatedMs int64    `json:"estimatedMs"`
}

// MatrixHistory is how the cases moved over the runs that this worktree remembers.
type MatrixHistory struct {
	Added     []string `json:"added"`
	Removed   []string `json:"removed"`
	Regressed []string `json:"regressed"`
	Recovered []string `json:"recovered"`
	Flaky     []string `json:"flaky"`
}

// Hint says that a command seems to need what its target does not declare.
type Hint struct {
	Case       string `json:"case"`
	Capability string `json:"capability"`
	Word       string `json:"word" jsonschema_description:"The part of the command that suggests it"`
}
