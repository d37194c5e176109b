package schemas

// RunResult is how one case ended when it was asked for. Its output holds this machine's paths.
type RunResult struct {
	Observation
	Replayed   bool     `json:"replayed"`
	Why        string   `json:"why,omitempty"` // it was not replayed
	Transcript string   `json:"transcript,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
}

// CheckSummary is the result of `cairn check`.
type CheckSummary struct {
	Passed  bool        `json:"passed"`
	Results []RunResult `json:"results"`
	// Unproven says of each case that met its expectation why the finishing gate still does not take it.
	Unproven []string `json:"unproven,omitempty"`
	Withheld []string `json:"withheld,omitempty"`
	Proposed []string `json:"proposed,omitempty"`
	Deadends []Entry  `json:"deadends,omitempty"`
}

// ImportedObservations is the result of `cairn check --import`.
type ImportedObservations struct {
	Observations []ImportedObservation `json:"observations"`
}

// ImportedObservation says what became of one observation of a file.
type ImportedObservation struct {
	Case    string `json:"case"`
	Outcome string `json:"outcome"`
	Origin  string `json:"origin,omitempty"`
	Refused string `json:"refused,omitempty"`
}
