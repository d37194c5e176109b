package main

import (
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// holds checks a document for texts. One that starts with ! must be absent.
func holds(t *testing.T, document string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		text, absent := strings.CutPrefix(text, "!")
		if strings.Contains(html.UnescapeString(document), text) == absent {
			_, shown, _ := strings.Cut(document, "<main")
			t.Errorf("holding %q is %v, want %v:\n%.6000s", text, absent, !absent, shown)
		}
	}
}

func TestPageDiffsACiteFromWhereverGitHasItsOldText(t *testing.T) {
	t.Parallel()
	const old, changed = "package a\n\nconst Size = 4\n", "package a\n\nconst Size = 8\n"
	for name, keep := range map[string]func(*cairntest.Repo){
		"staged": func(repo *cairntest.Repo) { repo.Git("add", "a.go") },
		"committed later": func(repo *cairntest.Repo) {
			repo.Commit("Size")
			repo.Write("a.go", "package b\n")
			repo.Commit("Rename")
		},
		"never seen by it": nil,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			repo := cairntest.NewRepo(t, "a.go", "package a\n")
			repo.Commit("Start")
			repo.Write("a.go", old)
			repo.Cairn("learn", "It holds four.", "--cite", "a.go#Size")
			want := []string{"Git has no earlier one", "const Size = 8", "!<del>"}
			if keep != nil {
				keep(repo)
				want = []string{"<del>-      const Size = 4", "<ins>+   3  const Size = 8"}
			}
			repo.Write("a.go", changed)
			holds(t, visitor{t, repo.UI()}.sees("/"), want...)
			holds(t, repo.Cairn("ui", "--export", "-"), want...)
		})
	}
}

func TestPageShowsRevisionsButACopyHasNoRemovedText(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	agent := repo.Start().ConnectAs("claude-code")
	checkpoint := func(fields schemas.TaskFields) {
		fields.TaskID = "t"
		cairntest.Tool[schemas.CheckpointResult](agent, "checkpoint", fields)
	}
	checkpoint(schemas.TaskFields{Title: "Pay", NextAction: "Read", Pending: []string{"Ask the heron", "Paint it"}, Requirements: []schemas.Requirement{{ID: "r", Text: "Codename otter"}}})
	checkpoint(schemas.TaskFields{NextAction: "Write", Completed: []string{"Paint it"}, Requirements: []schemas.Requirement{{ID: "r", Text: "Codename badger"}}})
	repo.Cairn("checkpoint", "--task-id", "t", "--remove", "r", "--remove", "Ask the heron")
	repo.Cairn("checkpoint", "--task-id", "done", "--title", "Long over", "--lifecycle", "cancelled")

	holds(t, visitor{t, repo.UI()}.sees("/tasks/t"), "<del>Codename otter</del><ins>Codename badger</ins>", "by claude (MCP)", "by the command line")
	holds(t, repo.Cairn("ui", "--export", "-"), "<del>Read</del><ins>Write</ins>", "<del>Paint it</del>", "by claude (MCP)", "<h1>Long over</h1>", "!otter", "!badger", "!heron")
}

func TestPageShowsAFailureAndTheGateThatWorkIsAt(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "a.go", "package a\n",
		".cairn/contract/fails.md", "---\nkind: check\nrun: [git, rev-parse, --verify, absent]\n---\nIt resolves.",
		".cairn/contract/refuses.md", "---\nkind: check\nrun: [git, rev-parse, --verify, gone]\nexpect: failure\n---\nIt refuses.")
	repo.Cairn("approve", "--all", "--yes")
	repo.Commit("Start")
	repo.Cairn("checkpoint", "--task-id", "t", "--title", "Pay")
	v := visitor{t, repo.UI()}
	v.sees("/tasks/t", `aria-current="true">To start`)

	repo.Write("a.go", "package b\n")
	repo.Run("", "check")
	for _, document := range []string{v.sees("/checks") + v.sees("/tasks/t"), repo.Cairn("ui", "--export", "-")} {
		holds(t, document, "<pre>fatal: Needed a single revision", `class="place">check-failed<`, "failed as expected, ")
	}
}

func TestPageFindsAndFilters(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "api/client.go", "package api\n\nfunc Dial() {}\n", ".cairn/tasks/held.json", `{"title": "Held up", "dependsOn": ["absent"]}`)
	repo.Cairn("learn", "Connections are reused.", "--cite", "api/client.go#Dial")
	repo.Cairn("checkpoint", "--task-id", "mine", "--title", "Migrate it")
	repo.Cairn("claim", "mine")
	for n := range 45 {
		repo.Write(fmt.Sprintf(".cairn/knowledge/a%d.md", n), "Uncited.")
	}
	v := visitor{t, repo.UI()}
	for _, query := range []string{"client.go", "api/client.go#Dial", "con", "REU con"} {
		holds(t, v.sees("/knowledge?q="+url.QueryEscape(query)), "Connections are reused.", "!Uncited.")
	}
	holds(t, v.sees("/knowledge?freshness=fresh"), "Connections are reused.", `!class="pager"`)
	v.sees("/knowledge?freshness=uncited&from=40", "41–45 of 45")
	holds(t, v.sees("/tasks?q=mig"), "Migrate it", "!Held up")
	holds(t, v.sees("/tasks?status=blocked"), "Held up", "!Migrate it")
	holds(t, v.sees("/tasks?holder=-"), "Held up", "!Migrate it")
}

func TestPageEditsSayWhatTheyDid(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	id := cairntest.Call[schemas.LearnResult](repo, "deadend", schemas.DeadendInput{Attempt: "Retry at once", Reason: "It floods."}).ID
	v := visitor{t, repo.UI("--by", "keeper")}
	edit := func(attempt, text string) string {
		return v.posts(http.StatusOK, "/edit", url.Values{"item": v.items("/"), "attempt": {attempt}, "text": {text}})
	}
	holds(t, edit("Retry at once", "It floods."), "Nothing changed.", "!approval")
	holds(t, edit("Retry in a loop", "It floods, with password=hunter2hunter2."), "needs your approval", "Redacted 1 secret")
	holds(t, v.sees("/deadends/"+id), "<del>Retry at once</del><ins>Retry in a loop</ins>", "by keeper (page)", "!hunter2")
}

func TestPageUndoLeavesNothingOfAVerdict(t *testing.T) {
	t.Parallel()
	const rule = ".cairn/contract/cents.md"
	repo := cairntest.NewRepo(t, rule, "Use cents.", ".cairn/project.json", `{"schemaVersion": 1, "projectId": "p", "settings": {"roles": ["reviewer"]}}`)
	repo.Cairn("checkpoint", "--task-id", "t", "--title", "Pay", "--transfer-to", "reviewer")
	v := visitor{t, repo.UI()}
	approveAll := func() url.Values {
		var done struct{ Undo string }
		if err := json.Unmarshal([]byte(v.posts(http.StatusOK, "/settle", url.Values{"item": v.items("/"), "verdict": {"approve"}})), &done); err != nil {
			t.Fatal(err)
		}
		return url.Values{"verdict": {done.Undo}}
	}
	waiting := repo.Cairn("review")

	undo := approveAll()
	v.posts(http.StatusBadRequest, "/undo", url.Values{"verdict": {"another"}})
	v.posts(http.StatusOK, "/undo", undo)
	v.posts(http.StatusBadRequest, "/undo", undo)
	if now := repo.Cairn("review"); now != waiting || repo.Read(rule) != "Use cents." {
		t.Errorf("the queue was:\n%s\nand is:\n%s", waiting, now)
	}
	repo.Cairn("doctor", "--fix")

	undo = approveAll()
	edited := strings.Replace(repo.Read(rule), "Use cents.", "Use pence.", 1)
	repo.Write(rule, edited)
	v.posts(http.StatusConflict, "/undo", undo)
	if repo.Read(rule) != edited {
		t.Error("an undo overwrote a later edit")
	}
}

func TestPageRepairCountsWhatItLeaves(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	repo.Cairn("init")
	repo.Commit("Start")
	repo.Cairn("checkpoint", "--task-id", "t", "--title", "Pay")
	repo.Git("clean", "-fd")
	holds(t, visitor{t, repo.UI()}.posts(http.StatusOK, "/repair", nil), "1 warning left", "!0 faults")
}

func TestPageExportOverwritesOnlyAnExport(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "README.md", "Mine.\n")
	if result := repo.Run("", "ui", "--export", "README.md"); result.Exit != 2 || repo.Read("README.md") != "Mine.\n" {
		t.Errorf("an export onto other work gave %+v", result)
	}
	repo.Cairn("ui", "--export", "README.md", "--force")
	repo.Cairn("learn", "Amounts are cents.")
	repo.Cairn("ui", "--export", "README.md")
	holds(t, repo.Read("README.md"), "Amounts are cents.")
}

func TestPageShowsTrailsAndACopyDoesNot(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "a.go", "package a\n")
	repo.Cairn("init")
	repo.Commit("Start")
	repo.Run(`{"session_id": "s", "hook_event_name": "UserPromptSubmit", "prompt": "Rename the <b>heron</b> module"}`, "hook")
	id := printed[schemas.TrailList](repo, "trails", "--json").Trails[0].ID

	v := visitor{t, repo.UI()}
	v.sees("/trails", "Rename the", ">unfinished<", `href="/trails/`+id)
	if strings.Contains(v.sees("/trails/"+id, "Rename the <b>heron</b> module"), "<b>heron") {
		t.Error("a prompt was taken for markup")
	}
	holds(t, repo.Cairn("ui", "--export", "-"), "!heron", "!Trails")
	v.posts(http.StatusOK, "/delete-trail", url.Values{"id": {id}})
	v.expect(http.StatusNotFound, http.MethodGet, "/trails/"+id, nil)
}

func TestPageAsksTheOwnerForWhatOnlyTheyCanClose(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "a.go", "package a\n",
		".cairn/contract/test.md", "---\nkind: check\nrun: [git, --version]\ndependsOn: [biuld]\n---\nIt runs.",
		".cairn/tasks/cast.json", `{"title": "Cast", "role": "ghost"}`)
	repo.Cairn("approve", "--all", "--yes")
	repo.Commit("Start")
	repo.Cairn("checkpoint", "--task-id", "t", "--title", "Pay", "--requirement", "It pays", "--write-target", "a.go")
	repo.Write("a.go", "package b\n")
	v := visitor{t, repo.UI()}
	v.sees("/tasks/t", "check-invalid", "It needs you.", ".cairn/contract/test.md")
	holds(t, v.sees("/tasks/cast"), "role-unknown", "It needs you.", "settings.roles", "!remove:")
}

func TestPageShowsWhatTheProjectHasOutgrown(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "web/a.js", "a\n", "tools/gen.sh", "gen\n",
		"AGENTS.md", "# Money\n\nAlways use cents.\n\n# Code\n\nAlways run `tools/gen.sh` first.\n",
		".cairn/contract/escape.md", "---\npaths: [web/**]\n---\nEscape output.")
	repo.Commit("Start")
	repo.Cairn("import", "AGENTS.md")
	repo.Cairn("approve", "--all", "--yes")
	repo.Cairn("checkpoint", "--task-id", "later", "--title", "Some day", "--lifecycle", "planned")
	repo.Git("rm", "-qr", "web", "tools")
	repo.Write("AGENTS.md", strings.Replace(repo.Read("AGENTS.md"), "cents", "pence", 1))
	repo.Commit("Move on")

	v := visitor{t, repo.UI()}
	holds(t, v.sees("/"), "Always use cents.\n</del>", "Always use pence.", "!holds the tasks")
	holds(t, v.sees("/contract"), "Always use pence.", "nobody has reviewed", "No file matches web/** any more", "!Always use cents.")
	v.sees("/health", "dead-reference", "tools/gen.sh", "scope-lapsed")
	holds(t, v.sees("/tasks"), "!Some day")
	v.sees("/tasks?lifecycle=planned", "Some day")
	v.sees("/tasks/later", "No agent resumes it")
}
