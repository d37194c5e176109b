package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// The size of the conversation that is timed whole.
const (
	conversationCalls = 200
	conversationFiles = 30
	conversationTurns = 5
	conversations     = 3
)

// hookEvent is an event as Claude Code sends it.
type hookEvent struct {
	Session  string `json:"session_id"`
	Folder   string `json:"cwd"`
	Name     string `json:"hook_event_name"`
	Prompt   string `json:"prompt,omitempty"`
	Tool     string `json:"tool_name,omitempty"`
	Error    string `json:"error,omitempty"`
	Response struct {
		Stdout string `json:"stdout,omitempty"`
		File   struct {
			Content string `json:"content,omitempty"`
		} `json:"file,omitzero"`
	} `json:"tool_response,omitzero"`
	Input struct {
		File    string `json:"file_path,omitempty"`
		Command string `json:"command,omitempty"`
	} `json:"tool_input,omitzero"`
}

func (f *fixture) hook(session string, e hookEvent) *exec.Cmd {
	e.Session = session
	e.Folder = f.project
	return withInput(f.command(f.cairn, "hook", "--client", "claude"), e)
}

func (f *fixture) fileEvent(tool, file string) hookEvent {
	e := hookEvent{Name: "PostToolUse", Tool: tool}
	e.Input.File = filepath.Join(f.project, file)
	if tool == "Read" {
		content, _ := os.ReadFile(e.Input.File) // The fixture wrote it.
		e.Response.File.Content = string(content)
	}
	return e
}

func (f *fixture) commandEvent(fails bool) hookEvent {
	e := hookEvent{Name: "PostToolUse", Tool: "Bash"}
	e.Input.Command = "go test ./" + filepath.ToSlash(filepath.Dir(f.file()))
	if fails {
		e.Name = "PostToolUseFailure"
		e.Error = "Exit code 1\n--- FAIL: TestIt\n    " + f.line() + "\nFAIL"
	} else {
		e.Response.Stdout = "ok"
	}
	return e
}

// hookRows times single events of one conversation. A row that writes a record makes the next event sweep, so time these
// beside `version` alone to see what an event costs at rest.
func (f *fixture) hookRows() []*row {
	event := func(name string, next func() hookEvent) *row {
		return f.commandRow("CLI", "hook, "+name, "", func() *exec.Cmd { return f.hook("rows", next()) })
	}
	return []*row{
		event("a prompt", func() hookEvent { return hookEvent{Name: "UserPromptSubmit", Prompt: f.line()} }),
		event("a read", func() hookEvent { return f.fileEvent("Read", f.file()) }),
		event("an edit", func() hookEvent { return f.fileEvent("Edit", f.file()) }),
		event("a command", func() hookEvent { return f.commandEvent(false) }),
		event("a failed command", func() hookEvent { return f.commandEvent(true) }),
	}
}

// conversation times all the hooks of whole conversations, and counts the bytes that they add to the model's context.
func (f *fixture) conversation(_ context.Context, r *report) error {
	calls := &row{via: "hooks", name: fmt.Sprintf("a conversation's %d tool calls over %d files", conversationCalls, conversationFiles)}
	rest := &row{via: "hooks", name: fmt.Sprintf("that conversation's start, %d prompts and %d stops", conversationTurns, conversationTurns)}
	if !f.only.MatchString(calls.via + " " + calls.name) {
		return nil
	}
	time.Sleep(idleTime) // The rows before it wrote records.
	for n := range conversations {
		if err := f.converse(fmt.Sprint("conversation-", n), calls, rest); err != nil {
			return err
		}
	}
	r.add([]*row{calls, rest})
	return nil
}

// converse adds one sample to each row. Of ten tool calls five read, three edit and two run a command, of which one in four fails.
func (f *fixture) converse(session string, calls, rest *row) (err error) {
	calls.times = append(calls.times, 0)
	rest.times = append(rest.times, 0)
	send := func(to *row, e hookEvent) {
		command := f.hook(session, e)
		start := time.Now()
		out, failure := output(command)
		to.times[len(to.times)-1] += time.Since(start)
		var answer struct {
			Reason             string
			HookSpecificOutput struct{ AdditionalContext string }
		}
		if len(out) > 0 {
			failure = errors.Join(failure, json.Unmarshal(out, &answer))
		}
		to.bytes += len(answer.Reason) + len(answer.HookSpecificOutput.AdditionalContext)
		err = errors.Join(err, failure)
	}

	files := f.random.Perm(len(f.files))[:min(conversationFiles, len(f.files))]
	var file string
	send(rest, hookEvent{Name: "SessionStart"})
	for n := range conversationCalls {
		const turn = conversationCalls / conversationTurns
		if n%turn == 0 {
			send(rest, hookEvent{Name: "UserPromptSubmit", Prompt: "Go on with the next part, and run the tests."})
		}
		switch step := n % 10; {
		case step < 5:
			file = f.files[files[(n/10*5+step)%len(files)]]
			send(calls, f.fileEvent("Read", file))
		case step < 8:
			content, failure := os.ReadFile(filepath.Join(f.project, file))
			err = errors.Join(err, f.put(file, append(content, "// Edited.\n"...), failure))
			send(calls, f.fileEvent("Edit", file))
		default:
			send(calls, f.commandEvent(n%20 == 8))
		}
		if n%turn == turn-1 {
			send(rest, hookEvent{Name: "Stop"})
		}
	}
	return errors.Join(err, f.do("git", "checkout", "--quiet", "--", "*.go"))
}
