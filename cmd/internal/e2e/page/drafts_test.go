//go:build e2e

package page

import (
	"fmt"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

const draft = "Typed with care."

func (b tab) holdsDraft() {
	b.t.Helper()
	b.until(fmt.Sprintf(`[...document.querySelectorAll("[data-draft]")].some((field) => field.offsetParent && field.value === %q)`, draft))
}

// startDraft types into the first card of two.
func startDraft(t *testing.T) (repo *cairntest.Repo, b tab, ui *cairntest.Page, ids []string) {
	t.Helper()
	repo = cairntest.NewRepo(t)
	ids = writeCandidates(repo, "n", 2)
	b, ui = openPage(repo, t)
	b.press("je")
	b.retype(draft)
	return repo, b, ui, ids
}

func TestADraftStandsBesideTheNewText(t *testing.T) {
	repo, b, _, ids := startDraft(t)
	repo.Cairn("knowledge", "edit", ids[0], "--text", "Reworded elsewhere.")
	b.saveEdit()
	b.waitFor("#toast.bad", "Nothing was saved")
	b.click(".outdated button")
	b.waitFor(".card .stored", "Reworded elsewhere.")
	b.holdsDraft()
	b.click("[open] .primary")
	b.waitFor(".card .stored", draft)
	expectNote(t, repo.Serve(), ids[0], schemas.Candidate, draft)
	b.until(`document.querySelector("#drafts-link").hidden`)
}

func TestAnAnswerStandsBesideTheNewQuestion(t *testing.T) {
	repo := cairntest.NewRepo(t)
	ask := func(question string) {
		cairntest.Call[schemas.CheckpointResult](repo, "checkpoint", schemas.TaskFields{TaskID: "t", Title: "Pay", Decisions: []schemas.DecisionInput{{ID: "q", Question: question}}})
	}
	ask("Which gateway?")
	b, _ := openPage(repo, t)
	b.do(chromedp.SendKeys(".answer [name=value]", draft))
	ask("Which gateway, in Europe?")
	b.click(".answer button")
	b.waitFor("#toast.bad", "Nothing was saved")
	b.click(".outdated button")
	b.waitFor(".card .stored", "in Europe?")
	b.holdsDraft()
	b.click(".answer button")
	b.waitFor("#toast", "Your answer is saved")
}

func TestADraftOutlastsWhatHappensAroundIt(t *testing.T) {
	repo, b, ui, ids := startDraft(t)
	agent := repo.Serve()

	b.click("#select-all")
	b.click("#bulk [value=approve]")
	b.waitFor("#toast.bad", "Left out 1")
	b.settled()
	b.holdsDraft()
	expectNote(t, agent, ids[0], schemas.Candidate, "Statement")
	expectNote(t, agent, ids[1], schemas.Verified, "Statement")

	b.click(`.choices [href*="only=notes"]`)
	b.waitFor(".choices [aria-current]", "Notes")
	b.holdsDraft()
	b.do(chromedp.Reload())
	b.holdsDraft()

	b.until(`!Object.keys(localStorage).some((key) => key.startsWith("draft"))`)
	if err := ui.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	b.waitFor("#link", "Offline")
	b.holdsDraft()
	b.visit(repo.UI().Address)
	b.holdsDraft()

	repo.Cairn("knowledge", "delete", ids[0], "--yes")
	b.waitFor(".outdated", "its file is gone")
	b.holdsDraft()
	b.click("#drafts-link:not([hidden])")
	b.waitFor("main", "its record is gone")
	b.waitFor("main .stored", draft)
	b.click("main .danger")
	b.waitFor("main", "No draft")
}

func TestACardSaysThatItWasApprovedElsewhere(t *testing.T) {
	repo, b, _, ids := startDraft(t)
	repo.Cairn("approve", "--yes", ids[0])
	b.saveEdit()
	b.waitFor("#toast.bad", "Nothing was saved")
	b.waitFor(".outdated", "is now verified")
	b.click(".outdated button")
	b.waitFor(".card header", "verified")
	b.click("[open] .primary")
	b.waitFor(".card .stored", draft)
	expectNote(t, repo.Serve(), ids[0], schemas.Candidate, draft)
}
