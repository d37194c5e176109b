package schemas

// LearnInput is the input of learn.
type LearnInput struct {
	Statement  string   `json:"statement"`
	Paths      []string `json:"paths,omitempty"`
	Cites      []string `json:"cites,omitempty" jsonschema_description:"path, path:10-24 or path#Name"`
	Source     string   `json:"source,omitempty" jsonschema_description:"Outside URL"`
	TaskID     string   `json:"taskId,omitempty"`
	Supersedes []string `json:"supersedes,omitempty" jsonschema_description:"Ids it corrects"`
	AsRule     bool     `json:"asRule,omitempty"`
	InProject
}

// DeadendInput is the input of deadend.
type DeadendInput struct {
	Attempt   string   `json:"attempt"`
	Reason    string   `json:"reason"`
	Error     string   `json:"error,omitempty" jsonschema_description:"As printed"`
	RetryWhen string   `json:"retryWhen,omitempty"`
	Paths     []string `json:"paths,omitempty"`
	Cites     []string `json:"cites,omitempty" jsonschema_description:"As in learn"`
	TaskID    string   `json:"taskId,omitempty"`
	InProject
}

// LearnResult is the result of learn and of deadend.
type LearnResult struct {
	ID       string     `json:"id"`
	Status   string     `json:"status" jsonschema:"enum=saved,enum=duplicate"`
	Similar  []Entry    `json:"similar" jsonschema_description:"Near copies, which are never merged"`
	Redacted int        `json:"redacted" jsonschema_description:"How many secrets were taken out"`
	Filtered []Filtered `json:"filtered,omitempty"`
	Notices  []string   `json:"notices,omitempty"`
}

// The statuses of a LearnResult.
const (
	LearnSaved     = "saved"
	LearnDuplicate = "duplicate"
)

// MaxNoteLinks is the most paths, cites or superseded ids that one note takes.
const MaxNoteLinks = 100

// OriginLearn is the origin of a rule that was proposed with asRule.
const OriginLearn = "learn"
