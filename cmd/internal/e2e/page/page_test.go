//go:build e2e

package page

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func learn(agent *cairntest.Client, statement string, cites ...string) string {
	return cairntest.Tool[schemas.LearnResult](agent, "learn", schemas.LearnInput{Statement: statement, Cites: cites}).ID
}

func expectNote(t *testing.T, agent *cairntest.Client, id, status, text string) {
	t.Helper()
	found := cairntest.Tool[schemas.RecallResult](agent, "recall", schemas.RecallInput{ID: id}).Results
	if len(found) != 1 || found[0].Status != status || !strings.Contains(found[0].Text, text) {
		t.Errorf("over MCP, %s is %+v; want %s, with %q", id, found, status, text)
	}
}

func TestAnAnswerLetsHandoffProceed(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	cairntest.Tool[schemas.CheckpointResult](agent, "checkpoint", schemas.TaskFields{
		TaskID: "refunds", Title: "Add refunds", WriteTargets: []schemas.WriteTargetInput{{Path: "refund.go", Operation: schemas.Create}},
		Requirements: []schemas.Requirement{{Text: "Refund a charge", EvidenceIDs: []string{"ask"}}},
		Evidence:     []schemas.EvidenceInput{{ID: "ask", Text: "Please add refunds."}},
		Decisions:    []schemas.DecisionInput{{Question: "Are partial refunds allowed?"}},
	})
	handoff := func() schemas.HandoffResult {
		return cairntest.Tool[schemas.HandoffResult](agent, "handoff", schemas.HandoffInput{TaskID: "refunds"})
	}
	if before := handoff(); before.TaskStatus != schemas.NeedsDecision {
		t.Fatalf("before the answer: %+v", before)
	}

	b, _ := openPage(repo, t)
	b.do(chromedp.SendKeys(".answer [name=value]", "Yes, down to a cent"), chromedp.Click(".answer button"))
	b.waitFor("main", "Nothing waits for you")
	if after := handoff(); after.Gate.Status != schemas.GateProceed || after.Decisions[0].Value != "Yes, down to a cent" {
		t.Errorf("after the answer: %+v", after)
	}
}

func TestVerdictsByMouseAndByKeyboard(t *testing.T) {
	repo := cairntest.NewRepo(t, "pool.go", "const Size = 4\n")
	agent := repo.Serve()
	ids := []string{learn(agent, "Alpha holds four.", "pool.go:1")}
	for _, statement := range []string{"Bravo is wrong.", "Charlie is vague.", "Delta is right.", "Echo is right too."} {
		ids = append(ids, learn(agent, statement))
	}
	b, _ := openPage(repo, t)

	b.waitFor(".card .cites", "const Size = 4")
	b.do(chromedp.Click(".card [value=approve]"))
	b.waitFor(".card:focus", "Bravo")
	b.settled()
	expectNote(t, agent, ids[0], schemas.Verified, "Alpha")

	b.press("r")
	b.waitFor(".card:focus", "Charlie")
	b.settled()
	expectNote(t, agent, ids[1], schemas.Rejected, "Bravo")

	b.press("e")
	b.retype("Charlie is vague. Rather: precise.")
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	b.waitFor(".card:focus .stored", "Rather: precise.")
	expectNote(t, agent, ids[2], schemas.Candidate, "Charlie is vague. Rather: precise.")

	b.press("jxjx")
	b.waitFor("#selected", "2 selected")
	b.press("A")
	b.until(`document.querySelectorAll(".card").length === 1`)
	b.waitFor("#waiting-count", "1")
	expectNote(t, agent, ids[3], schemas.Verified, "Delta")
	expectNote(t, agent, ids[4], schemas.Verified, "Echo")
}

func TestACheckpointAppearsWithoutAReload(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	checkpoint := func(fields schemas.TaskFields) { cairntest.Tool[schemas.CheckpointResult](agent, "checkpoint", fields) }
	b, _ := openPage(repo, t)
	eval[bool](b, "window.sameDocument = true")

	b.press("2")
	b.waitFor("main", "No active task")
	checkpoint(schemas.TaskFields{TaskID: "refunds", Title: "Add refunds", Decisions: []schemas.DecisionInput{{Question: "Which gateway?"}}})
	b.waitFor("table", "Add refunds")
	b.do(chromedp.Click("table a"), chromedp.SendKeys(".answer [name=value]", "half typed"))
	checkpoint(schemas.TaskFields{TaskID: "refunds", NextAction: "Write the ledger entry"})
	b.waitFor(".timeline", "Write the ledger entry")
	if !eval[bool](b, `window.sameDocument && document.activeElement.value === "half typed"`) {
		t.Error("the update reloaded the page, or lost the focus or what was typed")
	}

	b.press(kb.Escape + "4")
	b.waitFor("h1", "Contract")
	b.do(chromedp.SendKeys("#search [name=path]", "billing/a.go"))
	b.waitFor("#brief", "Write the ledger entry")
	b.until(`location.search === "?path=billing%2Fa.go"`)
	eval[bool](b, "history.back(), true")
	b.waitFor("h1", "Add refunds")
}

func TestANoteThatChangedIsRefusedUntilItIsShown(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	id := learn(agent, "Run the tests.")
	b, _ := openPage(repo, t)

	file := schemas.KindNote.Path(id)
	// Written in place, the file is empty for a moment. If the page looks just then, the card goes, and comes back as a new one.
	repo.Write("edited", strings.Replace(repo.Read(file), "Run the", "Skip the", 1))
	if err := os.Rename(filepath.Join(repo.Dir, "edited"), filepath.Join(repo.Dir, file)); err != nil {
		t.Fatal(err)
	}
	b.waitFor(".outdated", "changed after it was shown")
	b.waitFor(".card .stored", "Run the tests.")
	b.press("ja")
	b.waitFor("#toast.bad", "Nothing was saved")
	expectNote(t, agent, id, schemas.Candidate, "Skip")

	b.click(".outdated button")
	b.waitFor(".card:focus .stored", "Skip the tests.")
	b.press("a")
	b.waitFor("main", "Nothing waits for you")
	expectNote(t, agent, id, schemas.Verified, "Skip")
}

func TestADraftOutlastsNewCards(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	id := learn(agent, "Zebras are striped.")
	b, _ := openPage(repo, t)
	b.press("je")
	b.retype("Zebras are striped. Mostly.")

	for n := range 25 {
		repo.Write(fmt.Sprintf(".cairn/knowledge/a%d.md", n), "One more.")
	}
	b.waitFor(".pager", "of 26")
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	b.waitFor("#toast", "Saved")
	expectNote(t, agent, id, schemas.Candidate, "Zebras are striped. Mostly.")
}

func TestStoredTextIsNeverMarkup(t *testing.T) {
	const text = `<script>window.ran = true</script> <img src=x onerror="window.ran = true"> <a href="javascript:window.ran=true">a</a> [b](javascript:window.ran=true)`
	repo := cairntest.NewRepo(t)
	id := learn(repo.Serve(), text)
	export := filepath.Join(t.TempDir(), "page.html")
	repo.Cairn("ui", "--export", export)

	b, ui := openPage(repo, t)
	for _, address := range []string{ui.Address, ui.Origin + "/knowledge", ui.Origin + "/knowledge/" + id, "file://" + filepath.ToSlash(export)} {
		b.do(chromedp.Navigate(address))
		b.waitFor("main .stored", text)
		if eval[bool](b, `Boolean(window.ran || document.querySelector("main script, main img, [href^=javascript]"))`) {
			t.Errorf("%s took stored text for markup", address)
		}
		if !eval[bool](b, `getComputedStyle(document.body).display === "grid"`) {
			t.Errorf("the policy of %s blocks its own style sheet", address)
		}
	}
}

func TestTheTokenStaysWithItsOrigin(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	id := learn(agent, "The launch is codenamed heron.")
	ui := repo.UI()
	b := newTab(t)
	b.do(chromedp.Navigate(ui.Origin))
	b.waitFor("main", "needs its token")

	b.do(chromedp.Navigate(ui.Address))
	b.until(`location.search === ""`)
	b.do(chromedp.Reload())
	b.waitFor(".card", "heron")
	item := eval[string](b, `document.querySelector("[name=item]").value`)

	// Another program of the same host: it is sent no cookie, and its page can neither read nor approve.
	neighbour := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<!doctype html><body>cookies: %d", len(r.Cookies()))
	}))
	defer neighbour.Close()
	b.do(chromedp.Navigate(neighbour.URL))
	b.waitFor("body", "cookies: 0")
	read := eval[string](b, fmt.Sprintf(`(async (origin, item) => {
		await fetch(origin + "/settle", {method: "POST", mode: "no-cors", credentials: "include", body: new URLSearchParams({item, verdict: "approve"})}).catch(() => {});
		return localStorage.getItem("token") ?? fetch(origin, {credentials: "include"}).then((response) => response.text(), () => "refused");
	})(%q, %q)`, ui.Origin, item))
	if read != "refused" {
		t.Errorf("the other origin read %q", read)
	}
	expectNote(t, agent, id, schemas.Candidate, "heron")
}

func TestEveryViewFitsANarrowWindowAndNamesItsControls(t *testing.T) {
	long := strings.Repeat("unbroken", 40)
	repo := cairntest.NewRepo(t, "a.go", "// "+long+"\n", ".cairn/contract/probe.md", "---\nkind: check\nrun: [git, --version]\n---\n"+long)
	agent := repo.Serve()
	id := learn(agent, long, "a.go:1")
	repo.Cairn("approve", "--yes", "probe")
	repo.Cairn("checkpoint", "--task-id", "first", "--title", long)
	cairntest.Tool[schemas.CheckpointResult](agent, "checkpoint", schemas.TaskFields{
		TaskID: "second", Title: long + "2", DependsOn: []string{"first"}, Decisions: []schemas.DecisionInput{{Question: long}},
	})
	b, ui := openPage(repo, t)
	b.do(chromedp.EmulateViewport(360, 740))
	for _, path := range []string{"/", "/tasks", "/tasks/second", "/knowledge", "/knowledge/" + id, "/contract?path=a.go", "/checks", "/health", "/trails", "/drafts"} {
		b.do(chromedp.Navigate(ui.Origin + path))
		b.until(`document.querySelector("main .title")`)
		if width := eval[int](b, "document.documentElement.scrollWidth"); width > 360 {
			t.Errorf("%s is %d pixels wide", path, width)
		}
		if unnamed := eval[[]string](b, `[...document.querySelectorAll("a, button, select, textarea, input:not([type=hidden]), [role=img]")]
			.filter((e) => !(e.ariaLabel || e.title || e.labels?.length || e.matches("a, button") && e.textContent.trim())).map((e) => e.outerHTML)`); len(unnamed) > 0 {
			t.Errorf("%s has controls with no name: %v", path, unnamed)
		}
	}
}
