package schemas

import (
	"fmt"
	"strings"
)

// InputError is a request that cannot be carried out as given. Nothing was written.
type InputError struct {
	Field string
	Cause string
	Fix   string
}

// BadInput names the field, what is wrong with it and what to do.
func BadInput(field, cause, fix string) *InputError {
	return &InputError{Field: field, Cause: cause, Fix: fix}
}

func (e *InputError) Error() string {
	return fmt.Sprintf("%s: %s. Fix: %s", e.Field, e.Cause, e.Fix)
}

// Problem is a file that Cairn cannot use. It is never rewritten, and blocks only what depends on it.
type Problem struct {
	Path  string `json:"path"`
	Code  string `json:"code"`
	Cause string `json:"cause"`
	Fix   string `json:"fix,omitempty"`
}

// The codes of a Problem.
const (
	ProblemInvalid      = "invalid"
	ProblemMergeMarkers = "merge-markers"
	ProblemNewerFormat  = "newer-format"
	ProblemOtherProject = "other-project"
	ProblemUnreadable   = "unreadable"
	ProblemLostWork     = "lost-work"
)

func (p *Problem) Error() string {
	if p.Fix == "" {
		return p.Path + ": " + p.Cause
	}
	return p.Path + ": " + p.Cause + ". Fix: " + p.Fix
}

// Concerns reports whether the problem is of a kind's folder, or of a file in it.
func (p *Problem) Concerns(kind Kind) bool {
	return strings.HasPrefix(p.Path+"/", Folder+"/"+kind.Dir()+"/")
}
