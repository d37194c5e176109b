package files

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/paths"
)

// matcher is a compiled selection.
type matcher struct {
	start glob.Position
	// required are the patterns that must find a file. With none, every file is included.
	required []*glob.Pattern
	excludes bool
}

func compile(root string, selection schemas.Selection) (*matcher, error) {
	m := &matcher{}
	var patterns []*glob.Pattern
	for i, given := range slices.Concat(selection.Include, selection.Exclude) {
		text, exclude := given, true
		if i < len(selection.Include) {
			text, exclude = strings.CutPrefix(given, "!")
		}
		if excess := glob.Excess(text); excess != "" {
			return nil, badGlob(plain.Cut(text, 80), excess, "use a wildcard")
		}
		clean, inside := paths.Relative(root, text)
		if !inside {
			return nil, badGlob(text, "leads outside the project", "give it relative to the project's root")
		}
		pattern := &glob.Pattern{Text: clean, Exclude: exclude}
		patterns = append(patterns, pattern)
		if exclude {
			m.excludes = true
		} else {
			m.required = append(m.required, pattern)
		}
	}
	if !m.declared() {
		patterns = append(patterns, &glob.Pattern{Text: "**"})
	}
	for _, path := range selection.IfPresent {
		patterns = append(patterns, &glob.Pattern{Text: path})
	}
	m.start = glob.Start(patterns...)
	return m, nil
}

func badGlob(text, cause, fix string) error {
	return schemas.BadInput("inputs", fmt.Sprintf("%q %s", text, cause), fix)
}

// declared reports whether the selection names what to include.
func (m *matcher) declared() bool { return len(m.required) > 0 }

// unmatched is an error if a pattern that must find a file found none.
func (m *matcher) unmatched() error {
	for _, pattern := range m.required {
		if pattern.Matched() {
			continue
		}
		cause := "matches no file inside the project"
		if m.excludes {
			cause += ", apart from any that are excluded or outputs"
		}
		return &NoMatchError{badGlob(pattern.Text, cause, "correct it or remove it; the glob is shown from the project's root, and ** crosses folders")}
	}
	return nil
}

// NoMatchError means that a glob of the selection found nothing.
type NoMatchError struct{ error }

func (e *NoMatchError) Unwrap() error { return e.error }
