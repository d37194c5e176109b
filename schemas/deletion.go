package schemas

// Deletion is a file that git saw go, deleted or moved.
type Deletion struct {
	Path   string
	Commit string // empty while it is not committed
}

// CodeDeadReference is the code of a Problem: an instruction file names a path or a script that is gone.
const CodeDeadReference = "dead-reference"

// DeadReference is a path or a script that an instruction file names, and that the project lacks.
type DeadReference struct {
	File      string `json:"file"`
	Line      int    `json:"line"`
	Reference string `json:"reference"`
	NewPlace  string `json:"newPlace,omitempty"`
	Cause     string `json:"cause"`
}

// RuleFileOrigin starts the origin of an item that was imported from one of the project's own rule files.
const RuleFileOrigin = "rule file "
