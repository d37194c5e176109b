package schemas

import "github.com/cairn/cairn/schemas/plain"

// Project is .cairn/project.json.
type Project struct {
	SchemaVersion int      `json:"schemaVersion"`
	ProjectID     string   `json:"projectId"`
	Settings      Settings `json:"settings,omitzero"`
	// Managed maps each file that holds text written by `cairn init` to that text's digest.
	Managed map[string]string `json:"managed,omitempty"`
}

// Settings are the owner's choices.
type Settings struct {
	Roles          []string `json:"roles,omitempty" jsonschema_description:"Roles that a task can be transferred to"`
	ConfirmedRoles []string `json:"confirmedRoles,omitempty" jsonschema_description:"Roles that take a task at once, with no further approval"`
	HideCandidates bool     `json:"hideCandidates,omitempty" jsonschema_description:"Show agents only the notes and dead ends that a person verified"`
	Coverage       string   `json:"coverage,omitempty" jsonschema:"enum=default,enum=strict" jsonschema_description:"Coverage policy of the check matrix"`
	CacheMegabytes int      `json:"cacheMegabytes,omitempty" jsonschema_description:"Size at which the result cache evicts"`
}

// Setup is what the disk says of the project's set-up.
type Setup struct {
	HasFolder bool     // .cairn exists
	Private   bool     // .cairn ignores itself in git
	Project   *Project // nil when project.json is absent or has a Problem
	Problem   *Problem
	Missing   []string // parts of the layout that `cairn doctor --fix` can put back
	Outdated  []string // files whose managed text is absent or from another version
	Edited    []string // files whose managed text a person changed
}

// Settings are the project's, or the defaults.
func (s Setup) Settings() Settings {
	if s.Project == nil {
		return Settings{}
	}
	return s.Project.Settings
}

// Health is the preflight verdict.
type Health struct {
	Status   string `json:"status" jsonschema:"enum=not-set-up,enum=incomplete,enum=invalid,enum=newer-format,enum=managed-drift,enum=managed-edited,enum=conflict,enum=clean"`
	Contract string `json:"contract" jsonschema:"enum=empty,enum=proposed-only,enum=in-force"`
	Private  bool   `json:"private,omitempty"`
	Detail   string `json:"detail,omitempty"`
	Fix      string `json:"fix,omitempty"`
}

// The statuses of Health.
const (
	HealthNotSetUp      = "not-set-up"
	HealthIncomplete    = "incomplete"
	HealthInvalid       = "invalid"
	HealthNewerFormat   = "newer-format"
	HealthManagedDrift  = "managed-drift"
	HealthManagedEdited = "managed-edited"
	HealthConflict      = "conflict"
	HealthClean         = "clean"
)

// GitState is where HEAD points. Branch is empty when it is detached, Commit before the first commit.
type GitState struct {
	Branch string `json:"branch,omitempty"`
	Commit string `json:"commit,omitempty"`
}

// FileState is what the disk says of a project path, now.
type FileState struct {
	Exists bool
	Dir    bool
	Size   int64
	Real   string // the path once symlinks are followed
	Digest string // of a file's content with line ends normalised
	Denied string // why the path may not enter context: one of the Denied constants
	Fault  string // why an existing file could not be read
}

// Why a path is left out.
const (
	DeniedOutside   = "outside the project"
	DeniedProtected = "protected"
	DeniedIgnored   = "in .contextignored"
)

// Filtered is a path that was left out of a request.
type Filtered struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// PathsOf gives the paths that were left out. Their content is hidden, and their rules are not.
func PathsOf(filtered []Filtered) (paths []string) {
	for _, left := range filtered {
		paths = append(paths, left.Path)
	}
	return paths
}

// String says where HEAD points, or is empty outside a repository.
func (g GitState) String() string { return plain.Joined(" at ", g.Branch, ShortCommit(g.Commit)) }

// ShortCommit is enough of a commit's id to name it.
func ShortCommit(commit string) string { return commit[:min(len(commit), 10)] }
