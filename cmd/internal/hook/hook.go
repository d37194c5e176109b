// Package hook answers the hooks of agent clients: it briefs a conversation at its start,
// learns which task it works on, and reminds it of a checkpoint when it stops.
package hook

import (
	"cmp"
	"context"
	"errors"
	"io"

	"github.com/cairn/cairn/cmd/internal/setup"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools"
)

// The clients whose answers differ from the rest.
const (
	claude = "claude"
	cursor = "cursor"
	vscode = "vscode"
)

// Options say how the hook was called.
type Options struct {
	Client string // whose config holds the hook
	Event  string // stands in for the input's event name
	Agent  string
	// Open gives the project that holds a folder.
	Open func(folder string) (*store.Project, error)
}

// call is one run of a hook.
type call struct {
	event
	Options
	host string
}

// cursorEvents are where Cursor's own config has the hook.
var cursorEvents = map[moment]string{atStart: "sessionStart", afterTool: "afterMCPExecution", atStop: "stop"}

// Run reads one event and gives the JSON to print, which is nil when there is nothing to say.
func Run(ctx context.Context, input io.Reader, options Options) ([]byte, error) {
	e, err := readEvent(input)
	if err != nil {
		return nil, err
	}
	c := call{event: e, Options: options, host: e.host(options.Client)}
	now := momentOf(cmp.Or(options.Event, e.Name, e.CamelName))
	if now == "" || now == afterTool && taskTool(e.ToolName) == "" {
		return nil, nil
	}
	project, err := options.Open(e.folder())
	if errors.Is(err, store.ErrNoProject) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	// Cursor runs Claude Code's hooks as well as its own.
	if c.host == cursor && options.Client == claude && setup.CursorHasHook(project.Root, cursorEvents[now]) {
		return nil, nil
	}

	var text string
	switch now {
	case atStart:
		text, err = c.brief(ctx, project)
	case afterTool:
		err = c.noteTask(ctx, project)
	case atStop:
		text, err = c.reminder(ctx, project)
	}
	if text == "" || err != nil {
		return nil, err
	}
	return plain.Marshal(c.answer(now, text))
}

func (c call) session(project *store.Project) tools.Session {
	return tools.Session{Open: func(string) (*store.Project, error) { return project, nil }, Client: c.host, Agent: c.Agent}
}

type answer struct {
	decision
	Specific *specific `json:"hookSpecificOutput,omitempty"`

	CursorContext  string `json:"additional_context,omitempty"`
	CursorFollowUp string `json:"followup_message,omitempty"`
}

type specific struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext,omitempty"`
	decision
}

// decision "block" asks for one more turn.
type decision struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

func (c call) answer(now moment, text string) answer {
	another := decision{Decision: "block", Reason: text}
	switch {
	case now == atStart && c.host == cursor:
		return answer{CursorContext: text}
	case now == atStart:
		return answer{Specific: &specific{Event: "SessionStart", Context: text}}
	case c.host == cursor:
		return answer{CursorFollowUp: text}
	case c.host == vscode:
		return answer{decision: another, Specific: &specific{Event: "Stop", decision: another}}
	default:
		return answer{decision: another}
	}
}
