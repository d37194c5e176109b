package schemas

import "time"

// InProject is part of every tool's input.
type InProject struct {
	Project string `json:"project,omitempty"`
}

// ProjectName is the folder or name of the project that the call asks for, if any.
func (p InProject) ProjectName() string { return p.Project }

// BriefInput is the input of brief.
type BriefInput struct {
	TaskID   string   `json:"taskId,omitempty"`
	Paths    []string `json:"paths,omitempty" jsonschema_description:"Files or folders you will touch"`
	Query    string   `json:"query,omitempty" jsonschema_description:"The work, in plain words"`
	MaxChars int      `json:"maxChars,omitempty" jsonschema_description:"Reply budget, default 8000"`
	InProject
}

// BriefResult is the result of brief.
type BriefResult struct {
	NextAction    string         `json:"nextAction"`
	ProjectHealth Health         `json:"projectHealth"`
	TaskStatus    TaskStatus     `json:"taskStatus"`
	Git           GitState       `json:"git"`
	Task          *Resume        `json:"task,omitempty"`
	Tasks         []TaskSummary  `json:"tasks"`
	Trails        []TrailSummary `json:"trails,omitempty" jsonschema_description:"Unfinished conversations. To go on with one, recall its id"`
	Bundle
	Problems []Problem  `json:"problems"`
	Filtered []Filtered `json:"filtered,omitempty"`
	Omitted  Omitted    `json:"omitted"`
}

// Bundle is what applies to some paths.
type Bundle struct {
	// RulesOnce keeps the rules out of the text half, for a client that would cut the reply to show both.
	RulesOnce bool `json:"-"`

	Rules     []Entry `json:"rules"`
	Knowledge []Entry `json:"knowledge"`
	Deadends  []Entry `json:"deadends"`
}

// Entry is a stored text, with what a reader needs to weigh it.
type Entry struct {
	ID        string   `json:"id"`
	Kind      string   `json:"kind,omitempty"`
	Text      string   `json:"text"`
	Status    string   `json:"status"`
	Freshness string   `json:"freshness,omitempty"`
	Paths     []string `json:"paths,omitempty" jsonschema_description:"A rule's scope"`
	Cites     []string `json:"cites,omitempty" jsonschema_description:"The present place of each cite or source"`
	Branch    string   `json:"branch,omitempty" jsonschema_description:"Set when it exists only in a sibling worktree"`
	Remark    string   `json:"remark,omitempty" jsonschema_description:"Cairn's own word: why it is stale, disputed or cut short"`
}

// Omitted says what did not fit the budget, and how to get it.
type Omitted struct {
	Policies  []string `json:"policies,omitempty" jsonschema_description:"Ids of the policies that did not fit"`
	Rules     int      `json:"rules,omitempty"`
	Knowledge int      `json:"knowledge,omitempty"`
	Deadends  int      `json:"deadends,omitempty"`
	Tasks     int      `json:"tasks,omitempty"`
	Details   int      `json:"details,omitempty" jsonschema_description:"Entries of the task, reads, gaps and problems"`
	Hint      string   `json:"hint,omitempty"`
}

// Resume is where a task stands.
type Resume struct {
	ID         string         `json:"id"`
	Title      string         `json:"title"`
	NextAction string         `json:"nextAction,omitempty"`
	Lifecycle  Lifecycle      `json:"lifecycle"`
	Revision   int            `json:"revision"`
	Digest     string         `json:"recordDigest"`
	Age        string         `json:"age,omitempty"`
	Advice     string         `json:"advice,omitempty"`
	Role       string         `json:"role,omitempty"`
	Claim      *Claim         `json:"claim,omitempty"`
	Awaiting   []string       `json:"awaiting,omitempty"`
	Gaps       []Gap          `json:"gaps,omitempty" jsonschema_description:"What would hold handoff, open decisions aside"`
	Origin     string         `json:"origin,omitempty"`
	Progress   string         `json:"progress,omitempty"`
	LastError  string         `json:"lastError,omitempty"`
	Pending    []Step         `json:"pending,omitempty"`
	Decisions  []DecisionView `json:"decisions,omitempty"`
	Risks      []string       `json:"risks,omitempty"`
	Files      []string       `json:"files,omitempty"`
	Completed  []string       `json:"completed,omitempty" jsonschema_description:"The agent's word, not proof"`
	Drift      *Drift         `json:"drift,omitempty"`
	Inherited  []Inheritance  `json:"inherited,omitempty"`
	Waiver     string         `json:"waiver,omitempty"`
}

// Step is a pending entry with its short id.
type Step struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// DecisionView is a decision with its present state.
type DecisionView struct {
	ID       string   `json:"id"`
	Status   string   `json:"status" jsonschema:"enum=open,enum=confirmed,enum=agent-choice"`
	Question string   `json:"question,omitempty"`
	Value    string   `json:"value,omitempty"`
	Source   string   `json:"source,omitempty"`
	Answers  []Answer `json:"answers,omitempty"`
}

// The statuses of a decision.
const (
	DecisionOpen      = "open"
	DecisionConfirmed = "confirmed"
	DecisionChosen    = "agent-choice"
)

// Drift is what moved since a task's last checkpoint.
type Drift struct {
	FromBranch string   `json:"fromBranch,omitempty"`
	FromCommit string   `json:"fromCommit,omitempty"`
	Commits    []string `json:"commits,omitempty"`
	Files      []string `json:"files,omitempty" jsonschema_description:"The task's own files, each as 'changed path', 'created path' or 'deleted path'"`
}

// Inheritance is what a finished dependency passes on.
type Inheritance struct {
	TaskID    string         `json:"taskId"`
	Decisions []DecisionView `json:"decisions,omitempty"`
	Files     []string       `json:"files,omitempty"`
	Risks     []string       `json:"risks,omitempty"`
	Waiver    string         `json:"waiver,omitempty"`
}

// TaskSummary is one line of a list of tasks.
type TaskSummary struct {
	ID         string   `json:"id"`
	Title      string   `json:"title"`
	Stage      string   `json:"stage" jsonschema:"enum=ready,enum=awaiting,enum=completed,enum=cancelled"`
	NextAction string   `json:"nextAction,omitempty"`
	Age        string   `json:"age,omitempty"`
	Open       int      `json:"openDecisions,omitempty"`
	Awaiting   []string `json:"awaiting,omitempty"`
	Role       string   `json:"role,omitempty"`
	Holder     string   `json:"holder,omitempty"`
	Worktree   string   `json:"worktree,omitempty" jsonschema_description:"Set for a task of a sibling worktree"`

	// Idle is the time that Age words. It is nil if the task was never saved by a checkpoint.
	Idle *time.Duration `json:"-"`
}
