package main

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

const (
	cartSource = "package cart\n\nfunc Total() int {\n\treturn 1\n}\n"
	poolError  = "connection pool exhausted while waiting for a socket"
)

// newShop has a rule on a folder, a note on a function and a dead end with an error.
func newShop(t *testing.T) *cairntest.Repo {
	t.Helper()
	repo := cairntest.NewRepo(t, "src/cart.go", cartSource, "docs/a.md", "a\n",
		".cairn/contract/cents.md", "---\npaths: [src]\n---\nAmounts are whole cents.\n")
	repo.Cairn("approve", "--all", "--yes")
	repo.Cairn("learn", "The total is always one", "--cites", "src/cart.go#Total")
	repo.Cairn("deadend", "Keep sockets open", "--reason", "The proxy drops them", "--error", poolError, "--paths", "lib")
	repo.Commit("Add records")
	return repo
}

// chat is one conversation, whose events have Claude Code's form.
type chat struct {
	repo    *cairntest.Repo
	session string
	extra   string // further fields of each event
}

type hookReply struct {
	Decision, Reason, SystemMessage string
	HookSpecificOutput              struct{ AdditionalContext string }
}

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func (c chat) send(name, fields string) (reply hookReply) {
	c.repo.T.Helper()
	event := fmt.Sprintf(`{"session_id": %q, "hook_event_name": %q %s %s}`, c.session, name, c.extra, fields)
	result := c.repo.Run(event, "hook", "--client", "claude")
	if result.Exit != 0 || result.Stderr != "" || result.Stdout != "" && json.Unmarshal([]byte(result.Stdout), &reply) != nil {
		c.repo.T.Errorf("%s gave %+v", event, result)
	}
	return reply
}

func (c chat) told(name, fields string) string {
	return c.send(name, fields).HookSpecificOutput.AdditionalContext
}

func (c chat) start(source string) string {
	return c.told("SessionStart", `, "source": `+quoted(source))
}

func (c chat) prompt(text string) string {
	return c.told("UserPromptSubmit", `, "prompt": `+quoted(text))
}

func (c chat) read(path string) string {
	return c.told("PostToolUse", `, "tool_name": "Read", "tool_input": {"file_path": `+quoted(path)+`}`)
}

func (c chat) edit(path, content string) string {
	c.repo.Write(path, content)
	return c.told("PostToolUse", `, "tool_name": "Write", "tool_input": {"file_path": `+quoted(path)+`}`)
}

func (c chat) shell(line string) string {
	return c.told("PostToolUse", `, "tool_name": "Bash", "tool_input": {"command": `+quoted(line)+`}, "tool_response": {"stdout": ""}`)
}

func (c chat) fail(line, output string) string {
	return c.told("PostToolUseFailure", `, "tool_name": "Bash", "tool_input": {"command": `+quoted(line)+`}, "error": `+quoted(output))
}

// wantText demands each of the parts in a text, or with none, silence.
func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	if len(parts) == 0 && text != "" {
		t.Errorf("want silence, got:\n%s", text)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

func TestRecordsComeOnceWithTheirFile(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	c := chat{repo: repo, session: "a"}
	wantText(t, c.prompt("yes, go ahead"))
	wantText(t, c.read("docs/a.md"))
	wantText(t, c.read(filepath.Join(repo.Dir, "src", "cart.go")), "whole cents", "always one")
	wantText(t, c.read("src/cart.go"))
	wantText(t, chat{repo, "a", `, "agent_id": "helper"`}.read("src/cart.go"), "whole cents")

	repo.Write(".cairn/contract/cents.md", strings.Replace(repo.Read(".cairn/contract/cents.md"), "whole cents", "whole pence", 1))
	wantText(t, c.read("src/cart.go")) // An edited rule is not in force.
	repo.Cairn("approve", "cents", "--yes")
	wantText(t, c.read("src/cart.go"), "whole pence")

	c.start("compact")
	wantText(t, c.read("src/cart.go"), "whole pence")
	wantText(t, c.fail("make", "dial: "+poolError), "Keep sockets open")
	wantText(t, c.fail("make", "dial: "+poolError))
}

func TestPromptThatNamesAFileOrASymbol(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	for _, prompt := range []string{"look at src/cart.go:3", "what is in @src/cart.go?", "tidy cart.go.", "is `Total` right?", "who calls Total()"} {
		wantText(t, chat{repo: repo, session: prompt}.prompt(prompt), "always one")
	}
}

func TestFilesOfShellCommands(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	for _, line := range []string{"cat src/cart.go", `cd src && sed -n '1,5p' "cart.go" | head`, "bash -lc 'nl src/*.go'", "echo x >> src/cart.go", "rm src/gone.go"} {
		wantText(t, chat{repo: repo, session: line}.shell(line), "whole cents")
	}
	for _, line := range []string{"ls src/cart.go", `git commit -m "cat src/cart.go"`, "cat src/absent.go", "cat 'unclosed"} {
		wantText(t, chat{repo: repo, session: line}.shell(line))
	}
}

func TestEditThatChangesCitedCode(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	c := chat{repo: repo, session: "a"}
	c.read("src/cart.go")
	wantText(t, c.edit("src/cart.go", "// Package cart sums.\n"+cartSource))
	wantText(t, c.edit("src/cart.go", strings.Replace(cartSource, "1", "2", 1)), "your edit changed", "always one", "supersedes")
	wantText(t, c.edit("src/cart.go", strings.Replace(cartSource, "1", "3", 1)))

	later := chat{repo: repo, session: "b"}
	wantText(t, later.read("src/cart.go"), "stale")
	wantText(t, later.edit("src/cart.go", strings.Replace(cartSource, "1", "4", 1)))
}

func TestDeliveryIsBoundedAndNarrowFirst(t *testing.T) {
	t.Parallel()
	files := []string{"src/deep/a.go", "a\n", ".cairn/contract/z-narrow.md", "---\npaths: [src/deep/a.go]\n---\nThe narrow one.\n"}
	for n := range 8 {
		files = append(files, fmt.Sprintf(".cairn/contract/wide-%d.md", n), fmt.Sprintf("---\npaths: [src]\n---\nText %d. %s\n", n, strings.Repeat("é", 200)))
	}
	repo := cairntest.NewRepo(t, files...)
	repo.Cairn("approve", "--all", "--yes")
	c := chat{repo: repo, session: "a"}
	all := c.read("src/deep/a.go")
	wantText(t, all, "## Rules\n- z-narrow", "wide-7")
	for text := all; text != ""; all += text {
		if len(text) > 2000 {
			t.Fatalf("a delivery has %d bytes", len(text))
		}
		text = c.read("src/deep/a.go")
	}
	for n := range 8 {
		if count := strings.Count(all, fmt.Sprintf("Text %d.", n)); count != 1 {
			t.Errorf("rule %d came %d times", n, count)
		}
	}
}

func TestParallelHooksDeliverOnce(t *testing.T) {
	t.Parallel()
	c := chat{repo: newShop(t), session: "a"}
	texts := make([]string, 6)
	var group sync.WaitGroup
	for i := range texts {
		group.Go(func() { texts[i] = c.read("src/cart.go") })
	}
	group.Wait()
	if count := strings.Count(strings.Join(texts, ""), "whole cents"); count != 1 {
		t.Errorf("the rule came %d times", count)
	}
}

func TestEachClientsForm(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	repo.Write("transcript.jsonl", `{"payload": {"item": {"id": "call-2", "exit_code": 1}}}`+"\n")
	for _, client := range []struct{ config, field, read, failure string }{
		{
			"codex", `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":`,
			`"hook_event_name": "PostToolUse", "tool_name": "apply_patch", "tool_input": {"command": "*** Begin Patch\n*** Update File: src/cart.go\n"}`,
			`"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_use_id": "call-2", "transcript_path": "transcript.jsonl", "tool_input": {"command": "make"}, "tool_response": "%s"`,
		},
		{
			"gemini", `{"hookSpecificOutput":{"hookEventName":"AfterTool","additionalContext":`,
			`"hook_event_name": "AfterTool", "tool_name": "read_file", "tool_input": {"file_path": "src/cart.go"}`,
			`"hook_event_name": "AfterTool", "tool_name": "run_shell_command", "tool_input": {"command": "make"}, "tool_response": {"llmContent": "Output: %s\nExit Code: 2\nProcess Group PGID: 7"}`,
		},
		{
			"copilot", `{"additionalContext":`,
			`"toolName": "view", "toolArgs": {"path": "src/cart.go"}, "toolResult": {"textResultForLlm": "x"}`,
			`"toolName": "bash", "toolArgs": "{\"command\": \"make\"}", "toolResult": {"textResultForLlm": "%s\n<shellId: 4 completed with exit code 2>"}`,
		},
		{
			"cursor", `{"additional_context":`,
			`"hook_event_name": "postToolUse", "tool_name": "Read", "tool_input": {"file_path": "src/cart.go"}`,
			`"hook_event_name": "postToolUseFailure", "tool_name": "Shell", "tool_input": {"command": "make"}, "error_message": "%s"`,
		},
		{
			"vscode", `{"hookSpecificOutput":{"hookEventName":"PostToolUse","additionalContext":`,
			`"hookEventName": "PostToolUse", "tool_name": "read_file", "tool_input": {"filePath": "src/cart.go"}`,
			`"hookEventName": "PostToolUse", "tool_name": "run_in_terminal", "tool_input": {"command": "make"}, "tool_response": "%s\nCommand exited with code 2"`,
		},
	} {
		send := func(fields string) string {
			return repo.Run(`{"session_id": "`+client.config+`", `+fields+`}`, "hook", "--client", client.config).Stdout
		}
		wantText(t, send(client.read), client.field, "whole cents")
		wantText(t, send(fmt.Sprintf(client.failure, poolError)), client.field, "Keep sockets open")
		wantText(t, repo.Cairn("trails", offeredTrails(repo)[0].ID), client.config, "Last failed command:\n> make\nIts output ended:\n> "+poolError)
	}
}

func TestTwoConfigsOfOneClientSpeakOnce(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	const start = `{"session_id": "a", "hook_event_name": "SessionStart", "timestamp": "2027-01-01T00:00:00Z"}`
	const prompt = `{"session_id": "a", "hook_event_name": "UserPromptSubmit", "timestamp": "2027-01-01T00:00:01Z", "prompt": "Add tax"}`
	wantText(t, repo.Run(start, "hook", "--client", "vscode").Stdout, "brief")
	wantText(t, repo.Run(start, "hook", "--client", "claude").Stdout)
	repo.Run(prompt, "hook", "--client", "vscode")
	repo.Run(prompt, "hook", "--client", "claude")
	if trail := repo.Cairn("trails", offeredTrails(repo)[0].ID); strings.Count(trail, "Add tax") != 1 {
		t.Errorf("want the prompt once:\n%s", trail)
	}
}

func TestStopAsksForQuickChecksOnly(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "src/a.txt", "good\n", "docs/a.md", "a\n",
		".cairn/contract/unit.md", "---\nkind: check\npaths: [src]\nrun: [git, grep, -q, good, src/a.txt]\n---\nIt is good.\n")
	repo.Cairn("approve", "--all", "--yes")
	c := chat{repo: repo, session: "a"}
	stop := func(request, notice []string) {
		t.Helper()
		reply := c.send("Stop", "")
		wantText(t, reply.Reason, request...)
		wantText(t, reply.SystemMessage, notice...)
	}
	c.prompt("Improve it")
	c.edit("docs/a.md", "b\n")
	stop(nil, nil)
	c.edit("src/a.txt", "good 1\n")
	stop(nil, []string{"never run here: unit"})
	stop(nil, nil)

	repo.Cairn("check")
	c.edit("src/a.txt", "good 2\n")
	stop([]string{"cairn check unit"}, nil)
	c.edit("src/a.txt", "good 3\n")
	stop(nil, nil) // It has asked once since the prompt.
	c.prompt("What did you do?")
	stop(nil, nil)

	c.edit("src/a.txt", "good 4\n")
	c.shell("git grep -q good src/a.txt && echo fine")
	stop(nil, nil)
	c.edit("src/a.txt", "good 5\n")
	c.shell("git grep -q good src/a.txt | tail")
	stop([]string{"cairn check unit"}, nil) // The pipe hid its status.

	c.prompt("Break it")
	c.edit("src/a.txt", "bad\n")
	repo.Run("", "check")
	stop(nil, []string{"failed on these files: unit"})
}

func TestNotesTaperOffAndRulesDoNot(t *testing.T) {
	t.Parallel()
	const count = 24
	files := []string{".cairn/contract/last.md", "---\npaths: [last.go]\n---\nThe last rule.\n", "last.go", "a\n"}
	for n := range count {
		name := fmt.Sprintf("f%d.go", n)
		files = append(files, name, "a\n", fmt.Sprintf(".cairn/knowledge/n%d.md", n), "---\npaths: ["+name+"]\n---\n"+strings.Repeat("word ", 100)+"end\n")
	}
	repo := cairntest.NewRepo(t, files...)
	repo.Cairn("approve", "last", "--yes")
	c := chat{repo: repo, session: "a"}
	wantText(t, c.read("f0.go"), "word end")
	for n := 1; n < count-1; n++ {
		c.read(fmt.Sprintf("f%d.go", n))
	}
	wantText(t, c.read("f23.go"))
	wantText(t, c.edit("f23.go", "b\n"), "n23", "cut short")
	wantText(t, c.read("last.go"), "The last rule.")
}
