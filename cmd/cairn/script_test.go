package main

import (
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

func TestMain(m *testing.M) { cairntest.Main(m) }

// TestScripts runs the scenarios. testdata/script/README.md lists the commands added here.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "../../testdata/script",
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, cairntest.Env(t.TempDir())...)
			// The scenario's folder is its repository, so scratch files must go elsewhere.
			env.Setenv("TMPDIR", t.TempDir())
			return os.Remove(filepath.Join(env.WorkDir, ".tmp"))
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"cairn":   func(ts *testscript.TestScript, _ bool, args []string) { expectExit(ts, 0, "cairn", args) },
			"exit":    exitCommand,
			"commit":  commitCommand,
			"json":    jsonCommand,
			"capture": captureCommand,
			"write":   func(ts *testscript.TestScript, _ bool, args []string) { writeLines(ts, os.O_TRUNC, args) },
			"append":  func(ts *testscript.TestScript, _ bool, args []string) { writeLines(ts, os.O_APPEND, args) },
		},
	})
}

func exitCommand(ts *testscript.TestScript, _ bool, args []string) {
	code, err := strconv.Atoi(args[0])
	ts.Check(err)
	expectExit(ts, code, args[1], args[2:])
}

func expectExit(ts *testscript.TestScript, want int, program string, args []string) {
	got := 0
	err := ts.Exec(program, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		got = exit.ExitCode()
		err = nil
	}
	ts.Check(err)
	if got != want {
		ts.Fatalf("exit code %d, want %d", got, want)
	}
}

func commitCommand(ts *testscript.TestScript, _ bool, args []string) {
	if _, err := os.Stat(ts.MkAbs(".git")); err != nil {
		ts.Check(ts.Exec("git", "init", "--quiet"))
	}
	ts.Check(ts.Exec("git", "add", "--all"))
	ts.Check(ts.Exec("git", "commit", "--quiet", "--allow-empty", "--message", strings.Join(append(args, "."), " ")))
}

func writeLines(ts *testscript.TestScript, mode int, args []string) {
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|mode, 0o666)
	ts.Check(err)
	_, err = file.WriteString(strings.Join(args[1:], "\n") + "\n")
	ts.Check(errors.Join(err, file.Close()))
}

func jsonCommand(ts *testscript.TestScript, negated bool, args []string) {
	values := selectJSON(ts, args[0])
	// A mistyped path selects nothing too, and would pass for "there is none".
	if len(values) == 0 && !declared(ts.ReadFile("stdout"), args[0]) {
		ts.Fatalf("no result of this shape has a field at %s", args[0])
	}
	got := strings.Join(values, " ")
	want := strings.Join(args[1:], " ")
	if (got == want) == negated {
		ts.Fatalf("%s is %q; compared with %q", args[0], got, want)
	}
}

func captureCommand(ts *testscript.TestScript, _ bool, args []string) {
	var values []string
	for _, path := range args[1:] {
		values = append(values, selectJSON(ts, path)...)
	}
	if len(values) == 0 {
		ts.Fatalf("nothing at %v", args[1:])
	}
	if !strings.Contains(args[1], "*") {
		ts.Setenv(args[0], values[0])
		return
	}
	list, err := json.Marshal(values)
	ts.Check(err)
	ts.Setenv(args[0], string(list))
}

// selectJSON gives the values at a dotted path in the last output. A step is a key, an index, or * for every element.
func selectJSON(ts *testscript.TestScript, path string) (values []string) {
	nodes := []json.RawMessage{json.RawMessage(ts.ReadFile("stdout"))}
	if !json.Valid(nodes[0]) {
		ts.Fatalf("the last output is not JSON")
	}
	for step := range strings.SplitSeq(path, ".") {
		var next []json.RawMessage
		for _, node := range nodes {
			var list []json.RawMessage
			var object map[string]json.RawMessage
			index, notIndex := strconv.Atoi(step)
			switch isList := json.Unmarshal(node, &list) == nil; {
			case isList && step == "*":
				next = append(next, list...)
			case isList && notIndex == nil && index < len(list):
				next = append(next, list[index])
			case json.Unmarshal(node, &object) == nil && object[step] != nil:
				next = append(next, object[step])
			}
		}
		nodes = next
	}
	for _, node := range nodes {
		text := string(node)
		_ = json.Unmarshal(node, &text) // Anything but a string stays as JSON.
		values = append(values, text)
	}
	return values
}
