package hook

import (
	"cmp"
	"net/url"
	"runtime"
	"strings"

	"github.com/cairn/cairn/schemas"
)

func cursor() adapter {
	return adapter{
		name: "cursor",
		tools: map[string]toolKind{
			"read": reads, "write": edits, "edit": edits, "strreplace": edits, "delete": edits, "shell": runsShell, "todowrite": listsTodos,
		},
		result: cursorResult, amend: cursorAmend,
		answer: func(_ *payload, _ schemas.Event, said schemas.HookAnswer) answer {
			return answer{CursorContext: said.Context, CursorFollowUp: said.Request}
		},
	}
}

func cursorResult(p *payload) (string, schemas.CommandOutcome) {
	if p.failed() {
		return cmp.Or(p.ErrorMessage, decoded[string](p.Error)), schemas.CommandFailed
	}
	result := decoded[struct {
		Output, Stdout, Stderr, Content string
		ExitCode                        *int
	}](unwrapped(p.response()))
	output := cmp.Or(result.Content, result.Output, result.Stdout+result.Stderr, textOf(p.response()))
	if result.ExitCode == nil {
		return output, ""
	}
	return output, outcomeOf(*result.ExitCode == 0)
}

func cursorAmend(p *payload, e *schemas.Event) {
	switch {
	case e.Moment == schemas.AfterAnswer:
		e.Message = p.Text
	case e.Moment == schemas.AtStop && p.Status != "" && p.Status != "completed":
		e.Moment = schemas.AtError
		e.Cause = p.Status
	case e.Moment == schemas.AtStop:
		e.Forced = e.Forced || p.LoopCount > 0
	}
}

// localPath takes a path as editors give it, which may be a URI.
func localPath(path string) string {
	if uri, err := url.Parse(path); err == nil && uri.Scheme == "file" {
		path = uri.Path
	}
	if runtime.GOOS == "windows" && strings.Index(path, ":") == 2 {
		path = path[1:] // Cursor writes /c:/folder.
	}
	return path
}
