// Package tools holds Cairn's tools, one to a file: description, typed handler
// and text rendering. MCP, the CLI and the web page all call these handlers.
package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

// Exit codes, which the CLI takes from each reply.
const (
	ExitReady   = 0 // ready, or done
	ExitHold    = 1 // the gate holds, a miss, a failed check
	ExitBlocked = 2 // blocked, or bad input
)

// Session is who is calling, and how to find the project that a call names.
type Session struct {
	Open   func(project string) (*store.Project, error)
	Client string // claude, codex, cursor, vscode or gemini; empty if unknown
	Agent  string // tells apart the agents of one worktree
	Ask    *Elicitation
	// Conversation gives the key of the caller's conversation, or "". It may be nil.
	Conversation func(*store.Project) string
	// Remote says that the caller is another process, which may have left the folder that Open starts from.
	Remote bool
}

// Env is what a handler works with.
type Env struct {
	Project *store.Project
	Client  string
	Agent   string
	Ask     *Elicitation
	// Conversation is the key under which hooks keep the caller's conversation. It is empty if that is not known.
	Conversation string

	// worktreeAssumed says that neither the call nor the caller's folder chose the worktree.
	worktreeAssumed bool
}

// Reply is a result in both its forms, each complete on its own.
type Reply struct {
	Structured json.RawMessage
	Text       string
	Exit       int
}

// Tool is a handler with its input and result as JSON.
type Tool struct {
	Name        string
	Title       string
	Description string
	ReadOnly    bool
	Idempotent  bool
	Input       reflect.Type
	Result      reflect.Type
	// Positional is the input field that a command line's bare arguments fill.
	Positional string
	// Call returns an error for bad input or a failed write. A gate that holds is a Reply.
	Call func(ctx context.Context, session Session, arguments json.RawMessage) (Reply, error)
}

type input interface{ ProjectName() string }

// definition is what a tool's file gives to register.
type definition[In input, Out any] struct {
	name, title, description string
	readOnly, idempotent     bool
	positional               string
	// verbatim results carry the caller's own data, which must come back exactly.
	verbatim bool

	handle func(context.Context, Env, In) (Out, error)
	render func(Out) string
	exit   func(Out) int // nil means ExitReady
}

var registry []Tool

// All lists the tools by name.
func All() []Tool {
	return slices.SortedFunc(slices.Values(registry), func(a, b Tool) int { return strings.Compare(a.Name, b.Name) })
}

// Named finds a tool. It panics on a name that no tool has, which is a fault in the caller.
func Named(name string) Tool {
	return registry[slices.IndexFunc(registry, func(tool Tool) bool { return tool.Name == name })]
}

func register[In input, Out any](d definition[In, Out]) {
	registry = append(registry, Tool{
		Name: d.name, Title: d.title, Description: d.description,
		ReadOnly: d.readOnly, Idempotent: d.idempotent, Positional: d.positional,
		Input: reflect.TypeFor[In](), Result: reflect.TypeFor[Out](),
		Call: d.call,
	})
}

func (d definition[In, Out]) call(ctx context.Context, session Session, arguments json.RawMessage) (Reply, error) {
	var in In
	if len(arguments) == 0 {
		arguments = json.RawMessage("{}")
	}
	if err := loose.JSON(arguments, &in); err != nil {
		return Reply{}, err
	}
	editable := any(&in).(input)
	project, err := session.projectOf(editable)
	if err != nil {
		return Reply{}, err
	}
	assumed := session.Remote && !namesWorktree(editable)
	if !d.readOnly && !d.verbatim {
		if relative := withRelativePaths(arguments, project.Root); !bytes.Equal(relative, arguments) {
			in = *new(In)
			if err := loose.JSON(relative, &in); err != nil {
				return Reply{}, err
			}
		}
	}
	tidyPaths(project, editable)
	env := Env{Project: project, Client: session.Client, Agent: session.Agent, Ask: session.Ask, worktreeAssumed: assumed}
	if session.Conversation != nil {
		env.Conversation = session.Conversation(project)
	}
	out, err := d.handle(ctx, env, in)
	if err != nil {
		return Reply{}, err
	}

	env.noteTask(out)
	out = secrets.Outgoing(out)
	schemas.FillEmptyLists(&out)
	marshal := plain.JSON
	if d.verbatim {
		marshal = plain.Marshal
	}
	reply := Reply{Text: d.render(out)}
	if d.exit != nil {
		reply.Exit = d.exit(out)
	}
	reply.Structured, err = marshal(out)
	return reply, err
}
