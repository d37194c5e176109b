package schemas

// TaskFields are the parts of a task that a caller can set.
type TaskFields struct {
	TaskID       string             `json:"taskId,omitempty"`
	Title        string             `json:"title,omitempty" jsonschema_description:"Needed to create a task"`
	Origin       string             `json:"origin,omitempty" jsonschema_description:"The user's request, verbatim; the default requirement"`
	Progress     string             `json:"progress,omitempty"`
	NextAction   string             `json:"nextAction,omitempty"`
	LastError    string             `json:"lastError,omitempty"`
	Completed    []string           `json:"completed,omitempty" jsonschema_description:"A pending entry's text or id moves it here"`
	Pending      []string           `json:"pending,omitempty"`
	Risks        []string           `json:"risks,omitempty"`
	Files        []string           `json:"files,omitempty" jsonschema_description:"Paths you changed, created or deleted"`
	ReadPaths    []string           `json:"readPaths,omitempty" jsonschema_description:"Paths to read first"`
	WriteTargets []WriteTargetInput `json:"writeTargets,omitempty" jsonschema_description:"Paths you plan to change; default modify"`
	Requirements []Requirement      `json:"requirements,omitempty" jsonschema_description:"Defaults: appliesTo implement, blocking true"`
	Evidence     []EvidenceInput    `json:"evidence,omitempty" jsonschema_description:"path: a project file; text: the user's words; url needs an excerpt in text"`
	Decisions    []DecisionInput    `json:"decisions,omitempty" jsonschema_description:"A value alone is your choice. A question blocks until it has a value and a source (the user's words or an evidence id)"`
	DependsOn    []string           `json:"dependsOn,omitempty" jsonschema_description:"Task ids to finish first"`
	Awaiting     string             `json:"awaiting,omitempty" jsonschema_description:"Outside work under way; holds until removed"`
	TransferTo   string             `json:"transferTo,omitempty" jsonschema_description:"A role in the project's settings"`
	Investigated []Investigated     `json:"investigated,omitempty" jsonschema_description:"Gaps you could not close"`
	Accept       []string           `json:"accept,omitempty" jsonschema_description:"Gap ids of changed evidence you reviewed"`
	Lifecycle    Lifecycle          `json:"lifecycle,omitempty" jsonschema:"enum=active,enum=planned,enum=completed,enum=cancelled"`
	Waiver       string             `json:"waiver,omitempty" jsonschema_description:"The user's reason to complete despite gaps"`
	Remove       []string           `json:"remove,omitempty" jsonschema_description:"Ids, paths, texts or field names"`
}

// CheckpointInput is the input of checkpoint.
type CheckpointInput struct {
	TaskFields
	Intent        Intent   `json:"intent,omitempty" jsonschema:"enum=investigate,enum=design,enum=implement,enum=complete" jsonschema_description:"After saving, answer as handoff does"`
	ConsumerRunID string   `json:"consumerRunId,omitempty" jsonschema_description:"As in handoff"`
	Read          []string `json:"read,omitempty" jsonschema_description:"Paths you have read"`
	MaxChars      int      `json:"maxChars,omitempty"`
	Claim         string   `json:"claim,omitempty" jsonschema:"enum=take,enum=release,enum=takeover" jsonschema_description:"Exclusive lease on the task"`
	IfDigest      string   `json:"ifDigest,omitempty" jsonschema_description:"Save only if recordDigest is still this"`
	InProject
}

// CheckpointResult is the result of checkpoint.
type CheckpointResult struct {
	Status       string     `json:"status" jsonschema:"enum=saved,enum=no_change,enum=conflict"`
	TaskID       string     `json:"taskId"`
	Revision     int        `json:"revision"`
	RecordDigest string     `json:"recordDigest"`
	Lifecycle    Lifecycle  `json:"lifecycle"`
	Filtered     []Filtered `json:"filtered"`
	Gaps         []Gap      `json:"gaps,omitzero" jsonschema_description:"Empty only when a gate was asked, and found none"`
	Held         bool       `json:"held,omitempty" jsonschema_description:"The finishing gate held, so the task is not completed"`
	Deadends     []Entry    `json:"deadends,omitempty" jsonschema_description:"Known dead ends that this plan or error resembles"`
	Claim        *Claim     `json:"claim,omitempty"`
	Redacted     int        `json:"redacted,omitempty"`
	Notices      []string   `json:"notices,omitempty"`

	// HandoffResult is the gate's answer to a call with an intent. The fields above stand for its own of the same name.
	*HandoffResult
}

// The statuses of a write.
const (
	Saved     = "saved"
	NoChange  = "no_change"
	Conflict  = "conflict"
	Duplicate = "duplicate"
)
