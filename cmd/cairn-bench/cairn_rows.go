package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
)

// The jobs that peers also do.
const (
	jobSearch  = "search"
	jobWord    = "search for one word"
	jobContext = "context"
	jobWrite   = "write"
	jobGate    = "gate"
	jobSpawn   = "spawn"
)

// toolCall is a tool with a maker of varied arguments.
type toolCall struct {
	name, job, tool string
	arguments       func() any
}

func (f *fixture) cairnCalls() []toolCall {
	progress := func(id func() string) func() any {
		return func() any { return schemas.TaskFields{TaskID: id(), Progress: f.line(), NextAction: f.line()} }
	}
	calls := []toolCall{
		{"recall, 2 to 4 words", jobSearch, "recall", func() any { return schemas.RecallInput{Query: f.query(), Limit: 10} }},
		{"recall, one word", jobWord, "recall", func() any { return schemas.RecallInput{Query: f.word(), Limit: 10} }},
		{"recall, a sentence", "", "recall", func() any { return schemas.RecallInput{Query: f.line(), Limit: 10} }},
		{"brief, overview", jobContext, "brief", func() any { return schemas.BriefInput{} }},
		{"brief, paths", jobContext, "brief", func() any { return schemas.BriefInput{Paths: []string{f.file(), f.file()}} }},
		{"brief, a task", jobContext, "brief", func() any { return schemas.BriefInput{TaskID: f.activeTask()} }},
		{"handoff, implement", jobGate, "handoff", func() any { return schemas.HandoffInput{TaskID: f.activeTask()} }},
		{"handoff, complete", "", "handoff", func() any { return schemas.HandoffInput{TaskID: f.activeTask(), Intent: schemas.Complete} }},
		{"learn", jobWrite, "learn", func() any {
			passage := f.fresh()
			return schemas.LearnInput{Statement: passage.text, Paths: []string{passage.file}}
		}},
		{"deadend", "", "deadend", func() any { return schemas.DeadendInput{Attempt: f.line(), Reason: f.fresh().text} }},
		{"checkpoint, a young task", "", "checkpoint", progress(f.activeTask)},
		{fmt.Sprintf("checkpoint, past revision %d", f.revisions), "", "checkpoint", progress(func() string { return taskID(0) })},
		{"cache-lookup, a key", "", "cache-lookup", func() any {
			return schemas.CacheLookupInput{Namespace: "bench", Key: f.line(), Inputs: []string{f.file()}}
		}},
		{"review", "", "review", func() any { return schemas.ReviewInput{IDs: []string{noteID(1)}} }},
	}
	if f.rules > 0 {
		calls = append(calls, toolCall{"cache-lookup, a check", "", "cache-lookup", func() any { return schemas.CacheLookupInput{Check: checkID} }})
	}
	return calls
}

func toolRows(ctx context.Context, via string, c *connection, calls []toolCall) []*row {
	rows := []*row{{via: via, name: "ping", lastByte: c.lastByte, prepare: func() func() (int, error) {
		return func() (int, error) { return 0, c.Ping(ctx) } //nolint:staticcheck // The older era, which the benchmark speaks, has it.
	}}}
	for _, call := range calls {
		rows = append(rows, &row{via: via, name: call.name, job: call.job, lastByte: c.lastByte, prepare: func() func() (int, error) {
			arguments := call.arguments()
			return func() (int, error) { return c.tool(ctx, call.tool, arguments) }
		}})
	}
	return rows
}

func (f *fixture) resourceRows(ctx context.Context, via string, c *connection) (rows []*row) {
	ids := map[string]func() string{
		"tasks":     f.activeTask,
		"knowledge": func() string { return noteID(f.random.IntN(len(f.notes)) / 20 * 20) },
		"deadends":  func() string { return noteID(f.random.IntN(max(len(f.notes)/20, 1))*20 + 19) },
	}
	for _, uri := range []string{
		"brief", "contract", "checks", "tasks", "tasks/{id}", "tasks/{id}/history",
		"knowledge", "knowledge/{id}", "deadends?all=true", "deadends/{id}", "schemas/task",
	} {
		rows = append(rows, &row{via: via, name: "cairn://" + uri, lastByte: c.lastByte, prepare: func() func() (int, error) {
			full := "cairn://" + uri
			if folder, _, found := strings.Cut(uri, "/{id}"); found {
				full = strings.Replace(full, "{id}", ids[folder](), 1)
			}
			return func() (int, error) { return c.resource(ctx, full) }
		}})
	}
	return rows
}

// commandRow times a whole process. Exit code 1 is an answer, such as a gate that holds.
func (f *fixture) commandRow(via, name, job string, prepare func() *exec.Cmd) *row {
	return &row{via: via, name: name, job: job, prepare: func() func() (int, error) {
		command := prepare()
		return func() (int, error) {
			out, err := output(command)
			if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
				err = nil
			}
			return len(out), err
		}
	}}
}

func withInput(command *exec.Cmd, input any) *exec.Cmd {
	data, _ := json.Marshal(input) // Inputs hold only types that JSON can.
	command.Stdin = strings.NewReader(string(data))
	return command
}

func (f *fixture) cliRows() (rows []*row) {
	for _, call := range f.cairnCalls() {
		rows = append(rows, f.commandRow("CLI", call.name, call.job, func() *exec.Cmd {
			return withInput(f.command(f.cairn, call.tool, "--input", "-"), call.arguments())
		}))
	}
	claimed := f.activeTask()
	lines := []string{
		"version", "status", "doctor", "resume " + claimed, "log " + taskID(0), "restore --list", "knowledge", "deadends", "export",
		"run --inputs **/*.go -- git --version", "cache", "init --client none --dry-run", "import --dry-run",
	}
	if f.rules > 0 {
		lines = append(lines, "check "+checkID, "check --report json")
	}
	for _, line := range lines {
		rows = append(rows, f.commandRow("CLI", line, "", func() *exec.Cmd { return f.command(f.cairn, strings.Fields(line)...) }))
	}
	// A claim that stayed would make every later brief resume that task.
	claim := f.commandRow("CLI", "claim", "", func() *exec.Cmd { return f.command(f.cairn, "claim", claimed) })
	claim.after = func() { _ = f.do(f.cairn, "release", claimed) }
	rows = append(rows, f.hookRows()...)
	return append(rows, claim,
		f.commandRow("CLI", "release", "", func() *exec.Cmd {
			_ = f.do(f.cairn, "claim", claimed) // If it fails, so does the claim row.
			return f.command(f.cairn, "release", claimed)
		}),
		f.commandRow("CLI", "approve, a note", "", func() *exec.Cmd {
			return f.command(f.cairn, "approve", "--yes", noteID(f.random.IntN(len(f.notes))))
		}),
		f.commandRow("CLI", "hook start", "", func() *exec.Cmd {
			return withInput(f.command(f.cairn, "hook", "start", "--client", "claude"), map[string]string{
				"session_id": fmt.Sprint(f.random.Uint64()), "cwd": f.project, "hook_event_name": "SessionStart", "source": "startup",
			})
		}))
}

// spawnRow times from starting a server to its first search result.
func (f *fixture) spawnRow(ctx context.Context, via, name, job string, start func() *exec.Cmd, search toolCall) *row {
	var c *connection
	lastByte := func() time.Time { return c.lastByte() }
	return &row{via: via, name: name, job: job, after: func() { c.stop() }, lastByte: lastByte, prepare: func() func() (int, error) {
		command := start()
		arguments := search.arguments()
		return func() (size int, err error) {
			if c, err = connectStdio(ctx, command); err != nil {
				return 0, err
			}
			return c.tool(ctx, search.tool, arguments)
		}
	}}
}

func (f *fixture) dropIndex() error {
	files, err := filepath.Glob(filepath.Join(f.project, schemas.Folder, "local", "index*"))
	for _, file := range files {
		err = errors.Join(err, os.RemoveAll(file))
	}
	return err
}
