//go:build e2e

package page

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func TestChecksAreNotReadyWhileOneIsWithheld(t *testing.T) {
	const check = "---\nkind: check\nrun: [git, --version]\ninputs: [a.go]\n---\nGit runs."
	const file = ".cairn/contract/second.md"
	repo := cairntest.NewRepo(t, "a.go", "package a\n", ".cairn/contract/first.md", check, file, check)
	repo.Cairn("approve", "--all", "--yes")
	repo.Cairn("check")
	approved := repo.Read(file)
	b, ui := openPage(repo, t)
	for _, edit := range [][2]string{{"inputs:", "imputs:"}, {"Git runs.", "Git walks."}} {
		repo.Write(file, approved)
		b.visit(ui.Origin + "/checks")
		b.waitFor(".panel header .good", "ready")
		repo.Write(file, strings.Replace(approved, edit[0], edit[1], 1))
		b.waitFor(".panel header .badge", "not ready")
		b.waitFor(".notice", file)
	}
}

func TestHealthSaysWhatTheDoctorSays(t *testing.T) {
	const task = ".cairn/tasks/top.json"
	repo := cairntest.NewRepo(t, ".cairn/contract/cents.md", "Use cents.", ".cairn/contract/utc.md", "Use UTC.")
	repo.Cairn("approve", "--all", "--yes")
	repo.Cairn("checkpoint", "--task-id", "base", "--title", "Lay the base")
	repo.Write(task, `{"title": "Build the top", "dependsOn": ["bsae"]}`)
	repo.Write(".cairn/contract/cents.md", strings.Replace(repo.Read(".cairn/contract/cents.md"), "Use cents", "Use floats", 1))
	if err := os.Remove(filepath.Join(repo.Dir, ".cairn/contract/utc.md")); err != nil {
		t.Fatal(err)
	}
	var said schemas.Diagnosis
	if err := json.Unmarshal([]byte(repo.Run("", "doctor", "--json").Stdout), &said); err != nil || len(said.Faults) != 3 {
		t.Fatalf("the doctor said %+v (%v)", said, err)
	}

	b, ui := openPage(repo, t)
	b.visit(ui.Origin+"/health", "3 faults")
	for _, problem := range slices.Concat(said.Faults, said.Warnings) {
		b.waitFor("main", problem.Cause)
	}
	b.until(`document.querySelector("#health-mark.bad:not([hidden])")`)
	repo.Write(task, `{"title": "Build the top", "dependsOn": ["base"]}`)
	b.until(`/2 faults|This is as of/.test(document.querySelector("main").innerText)`)
}

func TestASupersededNoteLeadsToWhatReplacedIt(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	old := learn(agent, "The port is 80.")
	newer := cairntest.Tool[schemas.LearnResult](agent, "learn", schemas.LearnInput{Statement: "It listens on 8080.", Supersedes: []string{old}}).ID
	repo.Cairn("approve", "--yes", newer)
	b, ui := openPage(repo, t)
	offersNothing := func() {
		t.Helper()
		b.waitFor(".card header", "superseded")
		if verbs := eval[string](b, `document.querySelector(".card footer").innerText.trim()`); verbs != "" {
			t.Errorf("it offers %q", verbs)
		}
		b.click(".card .notice a")
	}
	b.visit(ui.Origin + "/knowledge/" + old)
	offersNothing()
	b.waitFor(".card .stored", "8080")
	b.click(`[formaction="/promote"]`)
	offersNothing()
	b.waitFor("h1", "Rule")
	b.waitFor(".card .stored", "8080")
}

func TestTheRemarkOnARuleAgreesWithTheBrief(t *testing.T) {
	const rule = "Always wrap errors with their cause."
	repo := cairntest.NewRepo(t, "a.go", "package a\n", "CLAUDE.md", "# Errors\n\n"+rule+"\n")
	repo.Cairn("import", "CLAUDE.md")
	repo.Cairn("approve", "--all", "--yes")
	b, ui := openPage(repo, t)
	address := ui.Origin + "/contract?path=a.go&client=claude"
	b.visit(address, "the brief leaves it out")
	b.lacks("#brief", "wrap errors")

	repo.Write("CLAUDE.md", "# Errors\n\n"+rule+" Never panic.\n")
	b.visit(address, "wrap errors")
	remark := eval[bool](b, `document.querySelector(".list").innerText.includes("the brief leaves it out")`)
	if held := eval[bool](b, `document.querySelector("#brief").innerText.includes("wrap errors")`); held == remark {
		t.Errorf("the brief holds the rule: %v, and the remark says that it does not: %v", held, remark)
	}
}

func TestAStaticCopyRedactsBeforeItCuts(t *testing.T) {
	const password = "hunter2hunter2"
	repo := cairntest.NewRepo(t)
	// Wherever a list cuts a text, one of these has its password before the cut and its @ after.
	for _, at := range []int{80, 120, 200, 300, 400} {
		start := " postgres://app:" + password
		text := strings.Repeat("x", at-len(start)) + start + "@db.example/app"
		record, _ := json.Marshal(schemas.Task{Title: text, NextAction: text, Awaiting: text, Pending: []string{text[10:]}})
		repo.Write(schemas.KindTask.Path(schemas.EntryID(text)), string(record))
		repo.Write(schemas.KindNote.Path(schemas.EntryID(text)), text)
	}
	export := filepath.Join(t.TempDir(), "page.html")
	repo.Cairn("ui", "--export", export)
	b := newTab(t)
	b.visit("file://"+filepath.ToSlash(export), "[REDACTED]")
	if source := eval[string](b, "document.body.innerHTML"); strings.Contains(source, password[:5]) {
		at := strings.Index(source, password[:5])
		t.Errorf("the copy holds the password: %s", source[max(at-500, 0):at+20])
	}
}

func TestTasksShowTheirPlanAndWhatHoldsThem(t *testing.T) {
	repo := cairntest.NewRepo(t, "a.go", "package a\n",
		".cairn/tasks/dropped.json", `{"title": "Dropped", "lifecycle": "cancelled"}`,
		".cairn/tasks/orphan.json", `{"title": "Orphan", "dependsOn": ["dropped", "absent"]}`)
	repo.Cairn("checkpoint", "--task-id", "shared", "--title", "Shared work")
	cairntest.Call[schemas.CheckpointResult](repo, "checkpoint", schemas.TaskFields{
		TaskID: "plan", Title: "Planned out", WriteTargets: []schemas.WriteTargetInput{{Path: "a.go"}}, DependsOn: []string{"shared"}, Awaiting: "the nightly build",
	})
	repo.Commit("Add tasks")
	other := filepath.Join(t.TempDir(), "other")
	repo.Git("worktree", "add", "-q", other)
	repo.Cairn("--project", other, "checkpoint", "--task-id", "shared", "--lifecycle", "cancelled")
	repo.Write(".cairn/tasks/torn.json", "{")

	b, ui := openPage(repo, t)
	b.visit(ui.Origin+"/tasks", "task dropped, which was cancelled", "task absent, which does not exist", `cancelled in the worktree "other"`, "closed elsewhere", ".cairn/tasks/torn.json")
	b.lacks("main", "awaits task dropped")
	b.visit(ui.Origin+"/tasks/plan", "Means to write\na.go", "Depends on\nshared", "Awaits\nthe nightly build")
	b.lacks("main", "has recorded no")
}

func TestTheContractMarksConflictsAndBrokenRules(t *testing.T) {
	repo := cairntest.NewRepo(t, ".cairn/contract/calm.md", "Be calm.",
		".cairn/contract/cents.md", "---\nsubject: money\n---\nUse cents.", ".cairn/contract/floats.md", "---\nsubject: money\n---\nUse floats.")
	repo.Cairn("approve", "--all", "--yes")
	repo.Write(".cairn/contract/torn.md", "---\nkind: [\n---\nTorn.")
	b, ui := openPage(repo, t)
	b.visit(ui.Origin+"/contract", ".cairn/contract/torn.md")
	badges := eval[[]string](b, `[...document.querySelectorAll("main .badge")].map((badge) => badge.classList[1] + " " + badge.innerText)`)
	if want := []string{"bad broken", "good approved", "bad conflict", "bad conflict"}; !slices.Equal(badges, want) {
		t.Errorf("the badges are %q, want %q", badges, want)
	}
}

func TestAGraphShowsTheOpenTaskAndKeepsLabelsInTheirBoxes(t *testing.T) {
	repo := cairntest.NewRepo(t, ".cairn/tasks/a.json", `{"title": "First"}`)
	for id := 'b'; id <= 'k'; id++ {
		repo.Write(schemas.KindTask.Path(string(id)), `{"title": "`+strings.Repeat("mw", 30)+`", "dependsOn": ["`+string(id-1)+`"]}`)
	}
	b, ui := openPage(repo, t)
	b.visit(ui.Origin + "/tasks/k")
	b.until(`(() => {
		const box = (selector) => document.querySelector(selector).getBoundingClientRect();
		return box(".subject rect").right <= box(".graph").right && box(".subject .label").right <= box(".subject rect").right;
	})()`)
}
