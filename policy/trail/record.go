// Package trail decides what a conversation's trail keeps, and which trails another conversation is offered.
package trail

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// The bounds of a trail. Texts are counted in characters.
const (
	maxRequests  = 8
	requestChars = 2000
	planChars    = 4000
	messageChars = 1500
	outputChars  = 1500
	lineChars    = 200
	maxTodos     = 30
	maxCommands  = 10
	maxRead      = 20
	maxEdited    = 100
	// redactedBytes is how much of a long text is redacted before it is cut. It is far more than is kept, so no cut splits a secret.
	redactedBytes = 32 << 10
)

// Place is where an event happened.
type Place struct {
	Worktree string
	Git      schemas.GitState
}

// Recorder adds events to trails.
type Recorder struct {
	// Redact takes the secrets out of a text.
	Redact func(string) string
}

// Record adds an event to a trail. A trail starts with the first event that another conversation could use.
func (r Recorder) Record(t *schemas.Trail, e schemas.Event, place Place) {
	if t.Started.IsZero() {
		if e.Prompt == "" && e.Plan == "" && e.Command == nil && len(e.Edited)+len(e.Todos) == 0 {
			return
		}
		t.Started = e.At
		t.Base = place.Git
		t.Worktree = place.Worktree
	}
	t.Client = cmp.Or(e.Client, t.Client)
	t.Updated = e.At
	t.Ended = e.Moment == schemas.AtEnd
	if e.Message != "" {
		t.Message = r.head(e.Message, messageChars)
	}
	switch e.Moment {
	case schemas.AtPrompt:
		t.InTurn = true
		t.Cause = ""
		r.request(t, e.Prompt)
	case schemas.AfterTool:
		t.InTurn = true
		t.Cause = ""
		r.work(t, e, place)
	case schemas.AtStop:
		t.InTurn = false
		t.Cause = ""
		addEdits(t, e.Edited, place)
	case schemas.AtError:
		t.Cause = r.head(e.Cause, lineChars)
	default:
	}
}

func (r Recorder) request(t *schemas.Trail, prompt string) {
	if strings.TrimSpace(prompt) == "" {
		return
	}
	t.Requests = append(t.Requests, r.head(prompt, requestChars))
	if len(t.Requests) > maxRequests {
		t.Requests = slices.Delete(t.Requests, 1, 2)
		t.Skipped++
	}
}

func addEdits(t *schemas.Trail, files []string, place Place) {
	if len(files) == 0 {
		return
	}
	if t.Worktree != place.Worktree {
		t.Worktree = place.Worktree
		t.Base = place.Git
		t.Edited = nil
	}
	t.EditedOn = place.Git.Commit
	t.Edited = Latest(t.Edited, files, maxEdited)
}

// HasEditsAt reports whether a trail records edits that were made on the present commit, which is enough for it to be offered.
func HasEditsAt(t *schemas.Trail, place Place) bool {
	return len(t.Edited) > 0 && t.Worktree == place.Worktree && t.EditedOn == place.Git.Commit
}

func (r Recorder) work(t *schemas.Trail, e schemas.Event, place Place) {
	addEdits(t, e.Edited, place)
	t.Read = Latest(t.Read, e.Read, maxRead)
	if e.Plan != "" {
		t.Plan = r.head(e.Plan, planChars)
	}
	r.todos(t, e.Todos)
	if e.Command != nil && !e.Command.OnlyReads {
		r.command(t, *e.Command, e.Output)
	}
}

func (r Recorder) command(t *schemas.Trail, command schemas.Command, output string) {
	line := r.head(command.Line, lineChars)
	outcome := outcomeOf(command, output)
	t.Commands = Latest(t.Commands, []schemas.TrailCommand{{Line: line, Outcome: outcome}}, maxCommands)
	switch {
	case outcome == schemas.CommandFailed:
		t.Failure = &schemas.TrailFailure{Line: line, Output: r.tail(output)}
	case t.Failure != nil && unfiltered(t.Failure.Line) == unfiltered(line) && (outcome == schemas.CommandSucceeded || reportsSuccess(output)):
		t.Failure.Mended = true
	}
}

func (r Recorder) todos(t *schemas.Trail, todos []schemas.Todo) {
	if todos != nil && (len(todos) == 0 || todos[0].ID == "") {
		t.Todos = nil
	}
	for _, todo := range todos[:min(len(todos), maxTodos)] {
		todo = schemas.Todo{ID: plain.Cut(todo.ID, lineChars), Text: r.head(todo.Text, lineChars), Status: r.head(todo.Status, lineChars)}
		at := slices.IndexFunc(t.Todos, func(old schemas.Todo) bool { return old.ID != "" && old.ID == todo.ID })
		if at < 0 {
			t.Todos = append(t.Todos, todo)
			continue
		}
		t.Todos[at].Text = cmp.Or(todo.Text, t.Todos[at].Text)
		t.Todos[at].Status = cmp.Or(todo.Status, t.Todos[at].Status)
	}
	t.Todos = slices.DeleteFunc(t.Todos, func(todo schemas.Todo) bool { return todo.Status == "deleted" || todo.Text == "" })
	t.Todos = t.Todos[max(len(t.Todos)-maxTodos, 0):]
}

func (r Recorder) head(text string, chars int) string {
	if text == "" {
		return ""
	}
	return plain.Cut(r.Redact(strings.TrimSpace(text[:min(len(text), redactedBytes)])), chars)
}

func (r Recorder) tail(text string) string {
	text = r.Redact(strings.TrimSpace(text[max(len(text)-redactedBytes, 0):]))
	if utf8.RuneCountInString(text) <= outputChars {
		return text
	}
	runes := []rune(text)
	return "…" + string(runes[len(runes)-outputChars:])
}

// Latest moves values to the end of a list, and drops its oldest beyond a limit.
func Latest[T comparable](list, values []T, limit int) []T {
	for _, value := range values {
		list = slices.DeleteFunc(list, func(old T) bool { return old == value })
		list = append(list, value)
	}
	return list[max(len(list)-limit, 0):]
}
