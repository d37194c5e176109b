package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func offeredTrails(repo *cairntest.Repo) []schemas.TrailSummary {
	return cairntest.Call[schemas.BriefResult](repo, "brief", schemas.BriefInput{}).Trails
}

func TestAnotherConversationGoesOnFromATrail(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "src/cart.go", cartSource)
	first := chat{repo: repo, session: "a"}
	wantText(t, first.start("startup"))
	first.prompt("Add tax to the total of the cart")
	first.send("PostToolUse", `, "tool_name": "TaskCreate", "tool_input": {"subject": "Write the rates"}, "tool_response": {"task": {"id": "1"}}`)
	first.send("PostToolUse", `, "tool_name": "TaskUpdate", "tool_input": {"taskId": "1", "status": "in_progress"}`)
	first.edit("src/cart.go", "package basket\n")
	chat{repo, "a", `, "agent_id": "helper"`}.edit("src/tax.go", "package basket\n")
	first.fail("go test ./src", "--- FAIL: TestTax")
	first.send("Stop", `, "last_assistant_message": "The rates are next."`)
	first.prompt("ok")
	wantText(t, chat{repo: repo, session: "b"}.start("startup"), "may still be live", "Add tax to the total")
	wantText(t, first.start("compact"), "This conversation so far", "TestTax")
	first.send("StopFailure", `, "error": "rate_limit"`)

	offers := offeredTrails(repo)
	if len(offers) != 1 || offers[0].State != schemas.TrailCutOff {
		t.Fatalf("offered %+v", offers)
	}
	id := offers[0].ID
	text := cairntest.Call[schemas.RecallResult](repo, "recall", schemas.RecallInput{ID: id}).Results[0].Text
	wantText(t, text, "rate_limit", "Add tax to the total", "[in_progress] Write the rates", "src/cart.go (uncommitted), src/tax.go (uncommitted)", "TestTax", "The rates are next.")
	if _, err := os.Stat(filepath.Join(repo.Dir, ".cairn")); err == nil {
		t.Error("a hook created .cairn")
	}

	// Once the work is taken up and committed, neither trail is offered.
	second := chat{repo: repo, session: "b"}
	second.prompt("go on")
	second.send("PostToolUse", `, "tool_name": "mcp__cairn__recall", "tool_input": {"id": "`+id+`"}`)
	second.edit("src/tax.go", "package basket // Rates.\n")
	repo.Commit("Add tax")
	second.send("Stop", "")
	if offers := offeredTrails(repo); len(offers) > 0 {
		t.Errorf("offered %+v", offers)
	}
	wantText(t, repo.Cairn("trails", id), "src/cart.go (committed)")
}

func TestTrailsKeepNoSecretAndStayLocal(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	token := "ghp_" + "Zq8LmT4vX1nB7cR5yK2wD9hJ3sF6gA0uEpQi"
	c := chat{repo: repo, session: "a"}
	c.prompt("Publish the mauve release with " + token)
	c.prompt(strings.Repeat("word ", 396) + token) // The cut falls inside it.
	c.send("PostToolUse", `, "tool_name": "ExitPlanMode", "tool_response": {"plan": "Use `+token+`"}`)
	c.send("PostToolUse", `, "tool_name": "TodoWrite", "tool_input": {"todos": [{"content": "Try `+token+`"}]}`)
	c.fail("GH_TOKEN="+token+" make", "refused "+token+strings.Repeat(" word", 296))
	c.send("Stop", `, "last_assistant_message": "It refused `+token+`"`)

	var holding []string
	err := filepath.WalkDir(repo.Dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		if strings.Contains(string(data), token[:14]) || strings.Contains(string(data), token[30:]) {
			t.Errorf("%s has the secret", path)
		}
		if strings.Contains(string(data), "mauve") {
			holding = append(holding, path)
		}
		return err
	})
	if err != nil || len(holding) != 1 || !strings.Contains(filepath.ToSlash(holding[0]), "/.git/cairn/trails/") {
		t.Fatalf("the prompt is in %v (%v)", holding, err)
	}
	if info, _ := os.Stat(holding[0]); runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the trail's mode is %v", info.Mode())
	}
	wantText(t, repo.Git("status", "--porcelain"))
	if strings.Contains(repo.Cairn("export"), "mauve") {
		t.Error("the export has the trail")
	}

	old := time.Now().Add(-15 * 24 * time.Hour)
	if err := os.Chtimes(holding[0], old, old); err != nil {
		t.Fatal(err)
	}
	wantText(t, repo.Cairn("trails"), "0 trails")
}

func TestTrailsCanBeDeletedAndTurnedOff(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	c := chat{repo: repo, session: "a"}
	c.prompt("Add tax")
	repo.Cairn("trails", "delete", offeredTrails(repo)[0].ID)
	repo.Cairn("trails", "off")
	c.prompt("Add more tax")
	wantText(t, c.read("src/cart.go"), "whole cents")
	wantText(t, repo.Cairn("trails", "on"), "0 trails")
	c.prompt("Add tax again")
	wantText(t, repo.Cairn("trails", "delete", "--all"), "Deleted 1 trail")
	if result := repo.Run("", "trails", "delete", "../../HEAD"); result.Exit != 2 {
		t.Errorf("an unknown id gave %+v", result)
	}
}

func TestCallIsAnsweredInTheWorktreeThatHooksReported(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	other := filepath.Join(t.TempDir(), "tax")
	repo.Git("worktree", "add", "-q", "-b", "tax", other)
	server := repo.Serve()
	branch := func(meta map[string]any) string {
		t.Helper()
		request := mcp.CallToolRequest{Params: mcp.CallToolParams{Name: "brief", Arguments: schemas.BriefInput{Query: "tax"}, Meta: mcp.NewMetaFromMap(meta)}}
		result, err := server.CallTool(t.Context(), request)
		if err != nil {
			t.Fatal(err)
		}
		return mcp.GetTextFromContent(result.Content[0])
	}
	home := "Git: " + strings.TrimSpace(repo.Git("branch", "--show-current"))

	subagent := chat{repo, "a", `, "agent_id": "helper", "cwd": ` + quoted(other)}
	chat{repo: repo, session: "a"}.prompt("Add tax")
	subagent.send("PreToolUse", `, "tool_name": "mcp__cairn__brief", "tool_use_id": "use-1"`)
	wantText(t, branch(map[string]any{"claudecode/toolUseId": "use-1"}), "Git: tax")
	wantText(t, branch(map[string]any{"claudecode/toolUseId": "use-2"}), home)
	wantText(t, branch(map[string]any{"sessionId": "a", "threadId": "helper"}), "Git: tax")
	wantText(t, branch(map[string]any{"sessionId": "a", "threadId": "a"}), home)

	// A client that sends no id is known by the call's arguments.
	wantText(t, branch(map[string]any{}), home)
	repo.Run(`{"session_id": "g", "hook_event_name": "BeforeTool", "tool_name": "mcp_cairn_brief", "tool_input": {"query": "tax"}, "cwd": `+quoted(other)+`}`, "hook", "--client", "gemini")
	wantText(t, branch(map[string]any{}), "Git: tax")
}

func TestHookSurvivesBadInputAndBadState(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	for _, event := range []string{"[]", "null", `{"session_id": 7, "hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": [1]}`, `{"hook_event_name": "Stop", "cwd": "\u0000"}`} {
		if result := repo.Run(event, "hook", "--client", "codex"); result.Exit != 0 || result.Stdout != "" || strings.Contains(result.Stderr, "runtime") {
			t.Errorf("%s gave %+v", event, result)
		}
	}

	// With no way to record what it says, a hook gives only the brief.
	repo.Write(".git/cairn/conversations", "in the way")
	read := repo.Run(`{"session_id": "a", "hook_event_name": "PostToolUse", "tool_name": "Read", "tool_input": {"file_path": "src/cart.go"}}`, "hook")
	start := repo.Run(`{"session_id": "a", "hook_event_name": "SessionStart"}`, "hook")
	if read.Exit != 0 || read.Stdout != "" || start.Exit != 0 || !strings.Contains(start.Stdout, "brief") {
		t.Errorf("a read gave %+v, and a start %+v", read, start)
	}
}
