package schemas

// Status is the result of `cairn status`.
type Status struct {
	ProjectHealth Health   `json:"projectHealth"`
	Git           GitState `json:"git"`
	// Tasks are the active ones, the last saved first, and then those of sibling worktrees.
	Tasks     []TaskLine `json:"tasks"`
	MoreTasks int        `json:"moreTasks,omitempty"`
	// Records counts the usable records by folder, and then by status.
	Records map[string]map[string]int `json:"records"`
	// Waiting counts the owner's queue by why each place waits.
	Waiting  map[string]int `json:"waiting"`
	Problems []Problem      `json:"problems"`
	// Checks are the cases of the approved checks, judged on the present files.
	Checks []CaseState `json:"checks,omitempty"`
}

// TaskLine is a task in a list for people.
type TaskLine struct {
	TaskSummary
	// Status is what holds the task for any agent; else active, or how it ended.
	Status string `json:"status"`
	// Causes say why it is held, the gravest first.
	Causes []string `json:"causes,omitempty"`
}

// ClosedElsewhere is the status of an open task that another worktree has finished or cancelled.
const ClosedElsewhere = "closed-elsewhere"

// TaskReport is a task as its owner, or the reviewer of its change, wants to see it.
type TaskReport struct {
	TaskLine
	Revision     int              `json:"revision"`
	Git          GitState         `json:"git,omitzero"`
	Origin       string           `json:"origin,omitempty"`
	Progress     string           `json:"progress,omitempty"`
	LastError    string           `json:"lastError,omitempty"`
	Requirements []Requirement    `json:"requirements,omitempty"`
	Completed    []string         `json:"completed,omitempty"`
	Pending      []string         `json:"pending,omitempty"`
	Risks        []string         `json:"risks,omitempty"`
	Decisions    []DecisionView   `json:"decisions,omitempty"`
	Evidence     []EvidenceResult `json:"evidence,omitempty"`
	Removed      []Removal        `json:"removed,omitempty"`
	Files        []string         `json:"files,omitempty"`
	Deadends     []Entry          `json:"deadends,omitempty"`
	Notes        []Entry          `json:"notes,omitempty"`
	Gate         GateReport       `json:"gate"`
}

// GateReport is a gate as it stands for an agent that holds the task and has read what it must.
// For a completed task it is what the record kept of its finishing gate.
type GateReport struct {
	Intent     Intent     `json:"intent"`
	TaskStatus TaskStatus `json:"taskStatus"`
	Outcome    Outcome    `json:"outcome"`
	Gaps       []Gap      `json:"gaps,omitempty"`
	Warnings   []string   `json:"warnings,omitempty"`
	Reads      []Read     `json:"reads,omitempty"`
	Verification
	Waiver string `json:"waiver,omitempty"`
	Waived []Gap  `json:"waived,omitempty"`
}
