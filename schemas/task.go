package schemas

import (
	"cmp"
	"slices"
	"time"
)

// Task is one file of .cairn/tasks.
type Task struct {
	ID            string    `json:"taskId,omitempty" jsonschema_description:"The file's name; not stored in the file"`
	SchemaVersion int       `json:"schemaVersion,omitempty"`
	ProjectID     string    `json:"projectId,omitempty"`
	Title         string    `json:"title"`
	Origin        string    `json:"origin,omitempty"`
	Lifecycle     Lifecycle `json:"lifecycle,omitempty" jsonschema:"enum=active,enum=planned,enum=completed,enum=cancelled"`
	Revision      int       `json:"revision,omitempty"`
	CreatedAt     time.Time `json:"createdAt,omitzero"`
	UpdatedAt     time.Time `json:"updatedAt,omitzero"`
	Git           GitState  `json:"git,omitzero"`
	BaseCommit    string    `json:"baseCommit,omitempty"`
	// AdoptedCommit is set on a task that was written down after its work. All commits up to this one are the task's, however
	// they came here. If it is BaseCommit, then where that work began is unknown.
	AdoptedCommit string `json:"adoptedCommit,omitempty"`

	NextAction string `json:"nextAction,omitempty"`
	Progress   string `json:"progress,omitempty"`
	LastError  string `json:"lastError,omitempty"`
	// PastError is set once progress came after LastError.
	PastError bool     `json:"pastError,omitempty"`
	Pending   []string `json:"pending,omitempty"`
	Completed []string `json:"completed,omitempty"`
	Risks     []string `json:"risks,omitempty"`

	Files        []string       `json:"files,omitempty"`
	ReadPaths    []string       `json:"readPaths,omitempty"`
	WriteTargets []WriteTarget  `json:"writeTargets,omitempty"`
	Requirements []Requirement  `json:"requirements,omitempty"`
	Evidence     []Evidence     `json:"evidence,omitempty"`
	Decisions    []Decision     `json:"decisions,omitempty"`
	Investigated []Investigated `json:"investigated,omitempty"`

	DependsOn []string   `json:"dependsOn,omitempty"`
	Awaiting  string     `json:"awaiting,omitempty"`
	Role      string     `json:"role,omitempty"`
	Transfer  *Transfer  `json:"transfer,omitempty"`
	Takeovers []Takeover `json:"takeovers,omitempty"`

	Removed    []Removal   `json:"removed,omitempty"`
	Completion *Completion `json:"completion,omitempty"`
	// Rules are the approved items that the task works under, so that deleting one opens no gate.
	Rules []RulePin `json:"rules,omitempty"`
	// Seen maps the task's own files to their digests at the last checkpoint; "" for an absent one.
	Seen map[string]string `json:"seen,omitempty"`

	// Own holds, as JSON, the fields that a person added to the file. Cairn keeps them, and reads nothing into them.
	Own map[OwnField]string `json:"-"`
}

// OwnField names a field that a person added: to the task itself, or to one entry of a list.
type OwnField struct{ List, Entry, Name string }

// Lifecycle says whether a task is still being worked on.
type Lifecycle string

// The lifecycles.
const (
	Active    Lifecycle = "active"
	Planned   Lifecycle = "planned" // parked until someone starts it
	Completed Lifecycle = "completed"
	Cancelled Lifecycle = "cancelled"
)

// Intent is what an agent means to do next.
type Intent string

// The intents.
const (
	Investigate Intent = "investigate"
	Design      Intent = "design"
	Implement   Intent = "implement"
	Complete    Intent = "complete"
)

// Binding says which intents an entry holds back. The defaults are implement, and true.
type Binding struct {
	AppliesTo []Intent `json:"appliesTo,omitempty" jsonschema:"enum=investigate,enum=design,enum=implement"`
	Blocking  *bool    `json:"blocking,omitempty"`
}

// Blocks reports whether the entry can hold any gate.
func (b Binding) Blocks() bool { return b.Blocking == nil || *b.Blocking }

// Covers reports whether the entry applies to the intent. Completing needs all that implementing does.
func (b Binding) Covers(intent Intent) bool {
	if intent == Complete {
		intent = Implement
	}
	return slices.Contains(b.AppliesTo, intent) || len(b.AppliesTo) == 0 && intent == Implement
}

// WriteTargetInput is a path that the task means to change.
type WriteTargetInput struct {
	Path      string `json:"path"`
	Operation string `json:"operation,omitempty" jsonschema:"enum=create,enum=modify,enum=delete"`
}

// The operations of a write target.
const (
	Create = "create"
	Modify = "modify"
	Delete = "delete"
)

// WriteTarget is a recorded write target.
type WriteTarget struct {
	WriteTargetInput
	// Existed says whether the path was there when the target was declared.
	Existed bool `json:"existed,omitempty"`
}

// Requirement is something that the work must satisfy.
type Requirement struct {
	ID   string `json:"id,omitempty"`
	Text string `json:"text,omitempty"`
	Binding
	EvidenceIDs []string `json:"evidenceIds,omitempty"`
}

// EvidenceInput is a project file (path), the user's words (text) or an outside source (url with text).
type EvidenceInput struct {
	ID      string `json:"id,omitempty"`
	Purpose string `json:"purpose,omitempty" jsonschema:"enum=requirement,enum=design,enum=decision,enum=implementation,enum=reference"`
	Path    string `json:"path,omitempty"`
	URL     string `json:"url,omitempty"`
	Text    string `json:"text,omitempty"`
}

// The purposes of evidence.
const (
	PurposeRequirement    = "requirement"
	PurposeDesign         = "design"
	PurposeDecision       = "decision"
	PurposeImplementation = "implementation"
	PurposeReference      = "reference"
)

// Evidence is recorded evidence.
type Evidence struct {
	EvidenceInput
	// Digest pins a file's content as a checkpoint first found it.
	Digest string `json:"digest,omitempty"`
	// Withheld says why the file that was named may not enter context. Its path is not kept.
	Withheld string `json:"withheld,omitempty"`
}

// DecisionInput is a question, a choice, or the answer to a question.
type DecisionInput struct {
	ID       string `json:"id,omitempty"`
	Question string `json:"question,omitempty"`
	Value    string `json:"value,omitempty"`
	Source   string `json:"source,omitempty"`
	Binding
}

// Decision is a recorded decision.
type Decision struct {
	DecisionInput
	// Asked marks one first recorded as a question: only a value with a source settles it.
	Asked bool `json:"asked,omitempty"`
	// SourceDigest pins the evidence that Source names.
	SourceDigest string `json:"sourceDigest,omitempty"`
	// Answers are the differing answers that a merge found. The decision is open while there are any.
	Answers []Answer `json:"answers,omitempty"`
}

// Answer is one side's answer to a decision.
type Answer struct {
	Value  string `json:"value"`
	Source string `json:"source,omitempty"`
}

// Investigated records that someone looked into a gap and could not close it.
type Investigated struct {
	GapID  string `json:"gapId"`
	Result string `json:"result"`
}

// Transfer is the latest request to hand the task to a role.
type Transfer struct {
	To     string    `json:"to"`
	Status string    `json:"status" jsonschema:"enum=pending,enum=accepted,enum=declined"`
	By     string    `json:"by,omitempty"`
	Via    string    `json:"via,omitempty"`
	At     time.Time `json:"at,omitzero"`
}

// The statuses of a transfer.
const (
	TransferPending  = "pending"
	TransferAccepted = "accepted"
	TransferDeclined = "declined"
)

// Takeover records that a claim was taken from its holder.
type Takeover struct {
	From string    `json:"from"`
	To   string    `json:"to"`
	At   time.Time `json:"at"`
}

// Removal keeps a blocking entry visible after it was removed, or made non-blocking.
type Removal struct {
	Field    string `json:"field"`
	ID       string `json:"id,omitempty"`
	Text     string `json:"text,omitempty"`
	Revision int    `json:"revision"`
}

// Completion is what a completed task keeps of its finishing gate.
type Completion struct {
	At         time.Time `json:"at"`
	Changed    []string  `json:"changed,omitempty"`
	Proof      []Proof   `json:"proof,omitempty"`
	Unverified bool      `json:"unverified,omitempty"`
	Waiver     string    `json:"waiver,omitempty"`
	Waived     []Gap     `json:"waived,omitempty"`
}

// RulePin names an approved item and the scope that it had.
type RulePin struct {
	ID    string   `json:"id"`
	Paths []string `json:"paths,omitempty"`
	// Hidden marks an item that reaches a path of the task which the record may not name.
	Hidden bool `json:"hidden,omitempty"`
}

// IsActive reports whether the task is still being worked on.
func (t *Task) IsActive() bool { return t.Lifecycle == Active || t.Lifecycle == "" }

// IsClosed reports whether the task has ended. A planned task is neither active nor closed.
func (t *Task) IsClosed() bool { return t.Lifecycle == Completed || t.Lifecycle == Cancelled }

// LifecycleOrActive is the lifecycle to report. A file written by hand may leave it out.
func (t *Task) LifecycleOrActive() Lifecycle { return cmp.Or(t.Lifecycle, Active) }

// RecordDigest identifies this version of the whole record, for compare-and-swap.
func (t *Task) RecordDigest() string { return Digest(t) }

// WritePaths are the paths that the task means to change or says that it changed.
func (t *Task) WritePaths() []string {
	paths := slices.Clone(t.Files)
	for _, target := range t.WriteTargets {
		paths = append(paths, target.Path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// ScopePaths are all the paths that the task reads, writes or rests on.
func (t *Task) ScopePaths() []string {
	paths := append(t.WritePaths(), t.ReadPaths...)
	for _, evidence := range t.Evidence {
		if evidence.Path != "" {
			paths = append(paths, evidence.Path)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// EntryID is the short id of a pending, completed or risk entry. It is derived, so it is the same on every branch.
func EntryID(text string) string { return ShortDigest(6, Wording(text)) }
