package main

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func TestPageOfAnEmptyProjectSaysWhatToDo(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	v := visitor{t, repo.UI()}
	for path, text := range map[string]string{
		"/": "Nothing waits for you", "/tasks?from=99": "No active task", "/knowledge?from=-1": "No notes yet", "/contract": "cairn import",
		"/contract?path=../out": "outside", "/checks": "No approved check", "/health": "cairn init", "/health?full=1": "Read 0 records",
	} {
		v.sees(path, text)
	}
	v.expect(http.StatusNotFound, http.MethodGet, "/tasks/absent", nil)
	v.expect(http.StatusBadRequest, http.MethodGet, "/knowledge?status=shiny", nil)
	repo.Cairn("ui", "--export", filepath.Join(t.TempDir(), "page.html"))
	if _, err := os.Stat(filepath.Join(repo.Dir, schemas.Folder)); err == nil {
		t.Error("looking made .cairn")
	}
	if result := repo.Run("", "ui", "--export", "absent/page.html"); result.Exit != 2 || !strings.Contains(result.Stderr, "Fix:") {
		t.Errorf("an export into no folder gave %+v", result)
	}
}

func TestPageVerdictsCoverOnlyWhatWasShown(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "pool.go", "const Size = 4\n")
	repo.Write(".cairn/contract/cents.md", "Amounts are cents.")
	note := cairntest.Call[schemas.LearnResult](repo, "learn", schemas.LearnInput{Statement: "The pool is small.", Cites: []string{"pool.go:1"}})
	file := schemas.KindNote.Path(note.ID)
	v := visitor{t, repo.UI("--by", "keeper")}
	v.sees("/", "const Size = 4")

	shown := v.items("/")
	repo.Write("pool.go", "const Size = 400\n")
	v.posts(http.StatusConflict, "/settle", url.Values{"item": shown, "verdict": {"approve"}})
	if strings.Contains(repo.Read(file)+repo.Read(".cairn/contract/cents.md"), "approval") {
		t.Fatal("part of a refused batch was approved")
	}
	v.posts(http.StatusBadRequest, "/settle", url.Values{"item": shown[:1]})
	v.posts(http.StatusBadRequest, "/settle", url.Values{"item": {"kind=rule&id=cents"}, "verdict": {"approve"}})

	shown = v.items("/?only=notes")
	v.posts(http.StatusOK, "/edit", url.Values{"item": shown, "text": {"The pool is large.\r\nMind the server."}})
	v.posts(http.StatusConflict, "/settle", url.Values{"item": shown, "verdict": {"approve"}})
	v.posts(http.StatusOK, "/settle", url.Values{"item": v.items("/"), "verdict": {"approve"}})
	for _, want := range []string{"status: verified", "keeper", "via: page", "The pool is large.\nMind the server."} {
		if !strings.Contains(repo.Read(file), want) {
			t.Errorf("the note lacks %q:\n%s", want, repo.Read(file))
		}
	}
	v.sees("/", "Nothing waits for you")

	repo.Write("pool.go", "const Size = 5\n")
	v.sees("/?only=stale", "const Size = 5", "Still true")
	v.sees("/knowledge?freshness=stale", "The pool is large.")
	v.sees("/knowledge?freshness=fresh", "Nothing matches")
	v.posts(http.StatusOK, "/settle", url.Values{"item": v.items("/"), "verdict": {"approve"}})
	v.posts(http.StatusOK, "/promote", url.Values{"item": v.items("/knowledge/" + note.ID)})
	v.sees("/contract?path=pool.go", "The pool is large.")
	v.posts(http.StatusOK, "/settle", url.Values{"item": v.items("/contract/cents"), "verdict": {"reject"}})
	v.sees("/contract/cents", "deprecated")
}

func TestPageShowsATaskAndTakesItsTransfer(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "a.go", "package a\n", "spec.md", "Do it.\n",
		".cairn/project.json", `{"schemaVersion": 1, "projectId": "p", "settings": {"roles": ["reviewer"]}}`)
	repo.Cairn("checkpoint", "--task-id", "base", "--title", "Lay the base")
	cairntest.Call[schemas.CheckpointResult](repo, "checkpoint", schemas.TaskFields{
		TaskID: "top", Title: "Build the top", DependsOn: []string{"base"}, Pending: []string{"Paint it"}, TransferTo: "reviewer",
		WriteTargets: []schemas.WriteTargetInput{{Path: "a.go"}}, Evidence: []schemas.EvidenceInput{{ID: "spec", Purpose: "requirement", Path: "spec.md"}},
	})
	repo.Cairn("checkpoint", "--task-id", "top", "--next-action", "Fetch a ladder")
	repo.Write("spec.md", "Do it twice.\n")

	v := visitor{t, repo.UI()}
	v.sees("/tasks", "Fetch a ladder", "awaits task base", `class="edge"`)
	v.sees("/tasks/base", "Build the top")
	v.sees("/tasks/top", "spec.md", ">changed<", "Revision 2", "<dt>nextAction</dt><dd>Fetch a ladder")
	v.sees("/tasks/top?gate=complete", `work is pending: "Paint it"`)
	if found := v.sees("/tasks?q=lay", "Lay the base"); strings.Contains(found, "Build the top") {
		t.Error("the search kept a task that does not match")
	}
	v.posts(http.StatusOK, "/settle", url.Values{"item": v.items("/?only=transfers"), "verdict": {"approve"}})
	v.sees("/tasks/top", "role reviewer")
}

func TestPageShowsTheAgentsBriefAndTheChecks(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "billing/a.go", "package a\n",
		".cairn/contract/wide.md", "---\nsubject: money\n---\nUse floats.",
		".cairn/contract/cents.md", "---\nsubject: money\npaths: [billing/**]\noverrides: [wide]\n---\nUse cents.",
		".cairn/contract/web.md", "---\npaths: [web/**]\n---\nEscape output.",
		".cairn/contract/probe.md", "---\nkind: check\nrun: [git, --version]\ninputs: [billing/**]\n---\nGit runs.")
	repo.Cairn("approve", "--all", "--yes")
	v := visitor{t, repo.UI()}

	brief := repo.Cairn("brief", "billing/a.go")
	page := v.sees("/contract?path=billing/a.go", brief, "The path meets <code>billing/**</code>", "gives way here to cents", fmt.Sprintf("%d characters as text", len(brief)))
	if strings.Contains(page, "Escape output") {
		t.Error("a rule of another folder applies")
	}

	v.sees("/checks", ">not run<")
	repo.Cairn("check")
	repo.Cairn("check")
	v.sees("/checks", ">proven<", "in 1 replay<")
	repo.Write("billing/a.go", "package b\n")
	v.sees("/checks", ">stale<", "billing/a.go")

	repo.Write(".cairn/tasks/torn.json", "{")
	v.sees("/health", ".cairn/tasks/torn.json", `class="fix"`)
	v.expect(http.StatusUnprocessableEntity, http.MethodGet, "/tasks/torn", nil)
	if said := v.posts(http.StatusOK, "/repair", nil); !strings.Contains(said, "1 fault left") || repo.Read(".cairn/tasks/torn.json") != "{" {
		t.Errorf("the repair said %q", said)
	}
}

func TestPagePagesReachEveryRecordOnce(t *testing.T) {
	t.Parallel()
	const count = 45
	repo := cairntest.NewRepo(t)
	for n := range count {
		repo.Write(fmt.Sprintf(".cairn/knowledge/n %02d#.md", n), fmt.Sprintf("Widget number %d.", n))
		repo.Write(fmt.Sprintf(".cairn/tasks/t%02d.json", n), `{"title": "Widget"}`)
		repo.Write(fmt.Sprintf(".cairn/contract/r%02d.md", n), "Mind the gap.")
	}
	v := visitor{t, repo.UI()}
	record := regexp.MustCompile(`href="(/(?:knowledge|tasks|contract)/[^"]+)"`)
	next := regexp.MustCompile(`rel="next" href="([^"]+)"`)
	for _, start := range []string{"/?only=notes", "/tasks", "/tasks?q=widget", "/knowledge", "/knowledge?q=widget", "/knowledge?order=id", "/knowledge?freshness=uncited", "/contract"} {
		var links []string
		pages := 0
		for path := start; path != ""; pages++ {
			body := v.sees(path)
			for _, match := range record.FindAllStringSubmatch(body, -1) {
				links = append(links, match[1])
			}
			path = ""
			if next.MatchString(body) {
				path = html.UnescapeString(next.FindStringSubmatch(body)[1])
			}
		}
		if distinct := slices.Compact(slices.Sorted(slices.Values(links))); len(links) != count || len(distinct) != count || pages != 3 {
			t.Fatalf("%s has %d pages, with %d links to %d records", start, pages, len(links), len(distinct))
		}
		v.sees(links[0])
	}
}
