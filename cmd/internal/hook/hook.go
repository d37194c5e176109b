// Package hook speaks the hook formats of agent clients. An adapter turns its client's event into a schemas.Event,
// and the answer into its client's JSON. All else is in tools/hooks, once for all clients.
package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"os"
	"time"

	"github.com/cairn/cairn/cmd/internal/setup"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
	"github.com/cairn/cairn/tools/hooks"
)

// Options say how the hook was called.
type Options struct {
	Client string // whose config holds the hook
	User   bool   // that config is the user's own
	Event  string // stands in for the input's event name
	Agent  string
	// Open gives the project that holds a folder.
	Open func(folder string) (*store.Project, error)
}

// adapter is all that is special to one client.
type adapter struct {
	name string
	// tools says what the client's own tools do, by their names in lower case.
	tools map[string]toolKind
	// result gives what the model was shown of a tool's result and, for a command, how it ended.
	result func(p *payload) (output string, outcome schemas.CommandOutcome)
	// amend adds to an event what only this client has, or has elsewhere. It may be nil.
	amend  func(p *payload, e *schemas.Event)
	answer func(p *payload, e schemas.Event, said schemas.HookAnswer) answer
	// length measures a text as the client's limit does. Nil means as JavaScript does.
	length func(text string) int
}

// adapterFor tells which client is running a hook from the config of the named one.
func adapterFor(p *payload, configured string) adapter {
	switch {
	case configured == "codex":
		return codex()
	case configured == "gemini":
		return gemini()
	case configured == "cursor":
		return cursor()
	case configured == "copilot":
		return copilot()
	case p.CursorVersion != "" || configured != "vscode" && os.Getenv("CURSOR_VERSION") != "":
		return cursor()
	case isCopilot(p):
		return copilot()
	case configured == "vscode" || configured == "claude" && p.Timestamp != nil: // Claude Code itself sends no time.
		return vscode()
	}
	client := claude()
	client.name = configured
	return client
}

// Run reads one event and gives the JSON to print, which is nil when there is nothing to say. There may be both JSON and an error.
func Run(ctx context.Context, input io.Reader, options Options) ([]byte, error) {
	began := time.Now()
	p, err := readPayload(input)
	if err != nil {
		return nil, err
	}
	p.Name = cmp.Or(p.Name, p.CamelName)
	client := adapterFor(p, options.Client)
	e := client.event(p, cmp.Or(options.Event, p.Name))
	e.Config = options.Client
	e.At = began
	if e.Moment == "" || e.Moment == schemas.BeforeTool && e.Call == nil {
		return nil, nil
	}
	// Cursor runs Claude Code's hooks as well as its own.
	if client.name == "cursor" && options.Client == "claude" {
		project, err := options.Open(e.Folder)
		if err == nil && setup.CursorHasHook(project.Root, p.Name) {
			return nil, nil
		}
	}
	switch {
	case options.User:
		e.Config += " --user"
	case client.name == "cursor":
		e.Config = client.name
	}

	said, failure := hooks.Handle(ctx, e, hooks.Options{Open: options.Open, Agent: options.Agent, Fits: client.fits, Introduce: options.User})
	reply := client.answer(p, e, secrets.Outgoing(said))
	if reply == (answer{}) {
		return nil, failure
	}
	data, err := plain.Marshal(reply)
	return data, errors.Join(failure, err)
}

// shellVariables hold, in an agent's shell, the id that its client's hooks give the conversation.
var shellVariables = []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"}

// InShell gives the conversation whose shell runs this command, if its client says.
func InShell() schemas.ConversationID {
	for _, name := range shellVariables {
		if id := os.Getenv(name); id != "" {
			return schemas.ConversationID{Session: id}
		}
	}
	return schemas.ConversationID{}
}

// AfterCommand does for a tool that an agent ran in its shell what the hook does after a call over MCP.
func AfterCommand(ctx context.Context, project *store.Project, tool string, arguments, result json.RawMessage) {
	if project.Snapshot().Setup().Project == nil { // Without init, no hook will ask.
		return
	}
	for _, name := range shellVariables {
		id := os.Getenv(name)
		if id == "" {
			continue
		}
		call := readCall(tool, arguments, result, "")
		call.Shown = nil // The output may have gone to a pipe, or to a subagent.
		e := schemas.Event{Moment: schemas.AfterTool, Conversation: schemas.ConversationID{Session: id}, At: time.Now(), Call: call}
		_ = hooks.NoteCall(ctx, project, e) // The command has done its work; a failure costs only a reminder.
	}
}
