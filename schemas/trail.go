package schemas

import "time"

const (
	// TrailPrefix starts the id of every trail.
	TrailPrefix = "trail-"
	// TrailLifetime is how long a trail is kept after its last event.
	TrailLifetime = 14 * 24 * time.Hour
)

// Trail is what the hooks recorded of one conversation, so that any client can go on with its work.
type Trail struct {
	ID       string    `json:"id"`
	Client   string    `json:"client,omitempty"`
	Worktree string    `json:"worktree"`
	Started  time.Time `json:"started"`
	Updated  time.Time `json:"updated"`
	// Base is where HEAD was at its start, and EditedOn the commit at its last edit.
	Base     GitState `json:"base"`
	EditedOn string   `json:"editedOn,omitempty"`
	TaskID   string   `json:"taskId,omitempty"`
	// Continues is the trail whose work it took up.
	Continues string `json:"continues,omitempty"`

	// Requests are the first prompt and the latest ones. Skipped counts those between.
	Requests []string       `json:"requests,omitempty"`
	Skipped  int            `json:"skipped,omitempty"`
	Plan     string         `json:"plan,omitempty"`
	Todos    []Todo         `json:"todos,omitempty"`
	Read     []string       `json:"read,omitempty"`
	Edited   []string       `json:"edited,omitempty"`
	Commands []TrailCommand `json:"commands,omitempty"`
	Failure  *TrailFailure  `json:"failure,omitempty"`
	Message  string         `json:"message,omitempty"`

	// InTurn is set from a prompt until the agent stops. Cause is why a turn ended early.
	InTurn bool   `json:"inTurn,omitempty"`
	Cause  string `json:"cause,omitempty"`
	Ended  bool   `json:"ended,omitempty"`
}

// Todo is an entry of an agent's to-do list.
type Todo struct {
	ID     string `json:"id,omitempty"`
	Text   string `json:"text"`
	Status string `json:"status,omitempty"`
}

// TrailCommand is a command and how it ended.
type TrailCommand struct {
	Line    string         `json:"line"`
	Outcome CommandOutcome `json:"outcome,omitempty"`
}

// TrailFailure is the last command that failed.
type TrailFailure struct {
	Line   string `json:"line"`
	Output string `json:"output,omitempty"`
	// Mended is set once the same command has succeeded.
	Mended bool `json:"mended,omitempty"`
}

// The states of a trail.
const (
	TrailLive    = "may-be-live"
	TrailCutOff  = "cut-off"
	TrailStopped = "stopped"
)

// TrailSummary is one line of a list of trails.
type TrailSummary struct {
	ID       string `json:"id"`
	Client   string `json:"client,omitempty"`
	State    string `json:"state" jsonschema:"enum=may-be-live,enum=cut-off,enum=stopped"`
	Cause    string `json:"cause,omitempty"`
	Age      string `json:"age"`
	Request  string `json:"request,omitempty"`
	Edited   int    `json:"editedFiles,omitempty"`
	Worktree string `json:"worktree,omitempty" jsonschema_description:"Set for a trail of another worktree"`
}

// TrailList is the result of `cairn trails`.
type TrailList struct {
	Recording bool           `json:"recording"`
	Folder    string         `json:"folder"`
	Trails    []TrailSummary `json:"trails"`
}

// TrailView is one trail, with its files as git sees them now.
type TrailView struct {
	Summary TrailSummary `json:"summary"`
	Trail   Trail        `json:"trail"`
	Files   []TrailFile  `json:"files"`
}

// TrailFile is a file that changed in a conversation, or while it ran.
type TrailFile struct {
	Path string `json:"path"`
	// State is uncommitted, deleted, committed or unchanged. Outside git it is edited or deleted.
	State string `json:"state"`
	// Unseen marks a change that no hook saw the agent make.
	Unseen bool `json:"unseen,omitempty"`
}
