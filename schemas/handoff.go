package schemas

// HandoffInput is the input of handoff.
type HandoffInput struct {
	TaskID        string      `json:"taskId,omitempty"`
	Record        *TaskFields `json:"record,omitempty" jsonschema_description:"checkpoint's fields, judged without saving"`
	Intent        Intent      `json:"intent,omitempty" jsonschema:"enum=investigate,enum=design,enum=implement,enum=complete" jsonschema_description:"Default implement"`
	ConsumerRunID string      `json:"consumerRunId,omitempty" jsonschema_description:"From your first reply"`
	Read          []string    `json:"read,omitempty" jsonschema_description:"Paths or receipts of all you have read, and contextBundleDigest"`
	Skipped       []Skipped   `json:"skipped,omitempty" jsonschema_description:"Conditional reads that do not apply"`
	MaxChars      int         `json:"maxChars,omitempty"`
	InProject
}

// Skipped is a conditional read that the agent judged not to apply.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// HandoffResult is the result of handoff.
type HandoffResult struct {
	NextAction    string        `json:"nextAction"`
	TaskStatus    TaskStatus    `json:"taskStatus"`
	Outcome       Outcome       `json:"outcome" jsonschema:"enum=blocked,enum=ready,enum=human-checkpoint,enum=needs-agent,enum=needs-human,enum=awaiting"`
	Gate          Gate          `json:"gate"`
	Intent        Intent        `json:"intent"`
	TaskIdentity  TaskIdentity  `json:"taskIdentity"`
	ConsumerRunID string        `json:"consumerRunId"`
	Gaps          []Gap         `json:"gaps"`
	Questions     []Question    `json:"questions"`
	Reads         []Read        `json:"reads"`
	Warnings      []string      `json:"warnings,omitempty"`
	Tasks         []TaskSummary `json:"tasks,omitempty"`

	Origin          string           `json:"origin,omitempty"`
	Requirements    []Step           `json:"requirements,omitempty"`
	Decisions       []DecisionView   `json:"decisions,omitempty"`
	EvidenceResults []EvidenceResult `json:"evidenceResults"`
	Inherited       []Inheritance    `json:"inherited,omitempty"`
	Removed         []Removal        `json:"removed,omitempty"`
	Verification    *Verification    `json:"verification,omitempty"`

	Bundle
	BundleUnchanged bool       `json:"bundleUnchanged,omitempty"`
	ItemIDs         []string   `json:"itemIds"`
	ScopeCoverage   []Coverage `json:"scopeCoverage"`
	ProjectHealth   Health     `json:"projectHealth"`
	Filtered        []Filtered `json:"filtered,omitempty"`
	Omitted         Omitted    `json:"omitted"`

	ContextBundleDigest  string `json:"contextBundleDigest,omitempty"`
	RecordDigest         string `json:"recordDigest,omitempty"`
	RequirementsDigest   string `json:"requirementsDigest,omitempty"`
	ProgressKey          string `json:"progressKey"`
	AuthorityGranted     bool   `json:"authorityGranted"`
	SemanticCompleteness string `json:"semanticCompleteness"`
}

// TaskStatus is the gate's verdict.
type TaskStatus string

// The statuses of a task. From Blocked to NeedsDecision they are in order of priority.
const (
	Blocked          TaskStatus = "blocked"
	Inactive         TaskStatus = "inactive"
	NeedsGovernance  TaskStatus = "needs-governance"
	Discovering      TaskStatus = "discovering"
	Awaiting         TaskStatus = "awaiting"
	NeedsEvidence    TaskStatus = "needs-evidence"
	NeedsDecision    TaskStatus = "needs-decision"
	ReadyForReadOnly TaskStatus = "ready-for-read-only"
	ReadyToImplement TaskStatus = "ready-to-implement"
	ReadyToComplete  TaskStatus = "ready-to-complete"
	// Only brief gives these two: no task, and one that nothing is known to hold, though only handoff can say ready.
	NoTask     TaskStatus = "none"
	InProgress TaskStatus = "active"
)

// Outcome says who acts next.
type Outcome string

// The outcomes.
const (
	OutcomeBlocked         Outcome = "blocked"
	OutcomeReady           Outcome = "ready"
	OutcomeHumanCheckpoint Outcome = "human-checkpoint"
	OutcomeNeedsAgent      Outcome = "needs-agent"
	OutcomeNeedsHuman      Outcome = "needs-human"
	OutcomeAwaiting        Outcome = "awaiting"
)

// Gate tells the agent whether to go on. It instructs; it does not enforce.
type Gate struct {
	Mode          string   `json:"mode"`
	CurrentAction string   `json:"currentAction" jsonschema:"enum=read-only,enum=implementation,enum=completion"`
	Status        string   `json:"status" jsonschema:"enum=hold,enum=proceed,enum=not-applicable"`
	ReasonIDs     []string `json:"reasonIds"`
	Instruction   string   `json:"instruction"`
}

// The statuses of a gate.
const (
	GateHold          = "hold"
	GateProceed       = "proceed"
	GateNotApplicable = "not-applicable"
)

// Gap is one reason that a gate holds. The same facts give the same id.
type Gap struct {
	ID           string `json:"id"`
	Code         string `json:"code"`
	Detail       string `json:"detail"`
	Fix          string `json:"fix,omitempty" jsonschema_description:"The input or command that ends it"`
	Investigated string `json:"investigated,omitempty" jsonschema_description:"What an earlier search found; do not repeat it"`
}

// Question is for the user.
type Question struct {
	ID      string   `json:"id"`
	Text    string   `json:"text"`
	Answers []Answer `json:"answers,omitempty"`
}

// Read is a file that the consumer must, or may have to, read.
type Read struct {
	Path     string `json:"path"`
	Need     string `json:"need" jsonschema:"enum=required,enum=conditional,enum=planned-output"`
	Receipt  string `json:"receipt,omitempty"`
	Consumed bool   `json:"consumed"`
	Skipped  bool   `json:"skipped,omitempty"`
}

// The needs of a read.
const (
	NeedRequired      = "required"
	NeedConditional   = "conditional"
	NeedPlannedOutput = "planned-output"
)

// TaskIdentity names the task that was judged.
type TaskIdentity struct {
	TaskID    string    `json:"taskId,omitempty"`
	Title     string    `json:"title,omitempty"`
	Revision  int       `json:"revision,omitempty"`
	Lifecycle Lifecycle `json:"lifecycle,omitempty"`
	Role      string    `json:"role,omitempty"`
	Persisted bool      `json:"persisted"`
}

// EvidenceResult is evidence judged against the present files.
type EvidenceResult struct {
	ID       string `json:"id"`
	Identity string `json:"identity" jsonschema:"enum=local,enum=user-stated,enum=host-asserted"`
	Status   string `json:"status" jsonschema:"enum=present,enum=missing,enum=changed"`
	Path     string `json:"path,omitempty"`
	URL      string `json:"url,omitempty"`
	Text     string `json:"text,omitempty" jsonschema_description:"The content, when it fits the budget"`
}

// The identities of evidence.
const (
	EvidenceLocal        = "local"
	EvidenceUserStated   = "user-stated"
	EvidenceHostAsserted = "host-asserted"
)

// Coverage says whether any approved item is scoped to a path, or only project-wide ones apply.
type Coverage struct {
	Path     string `json:"path"`
	Coverage string `json:"coverage" jsonschema:"enum=scoped,enum=project-only,enum=none"`
}

// Verification is what the finishing gate found.
type Verification struct {
	Unverified     bool     `json:"unverified,omitempty" jsonschema_description:"No required check applies"`
	Proof          []Proof  `json:"proof,omitempty"`
	Changed        []string `json:"changed,omitempty"`
	OutsideTargets []string `json:"outsideTargets,omitempty"`
	// ChangedByOthers are the write targets that a pull, a merge or a rebase changed.
	ChangedByOthers []string `json:"changedByOthers,omitempty"`
}
