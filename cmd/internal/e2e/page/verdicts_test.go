//go:build e2e

package page

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// writeCandidates makes notes whose ids are the prefix and a number, and which the queue has in that order.
func writeCandidates(repo *cairntest.Repo, prefix string, count int) (ids []string) {
	for n := range count {
		ids = append(ids, fmt.Sprintf("%s%02d", prefix, n))
		repo.Write(schemas.KindNote.Path(ids[n]), "Statement "+ids[n]+".")
	}
	return ids
}

// verifiedNote cites the function Size of pool.go.
func verifiedNote(repo *cairntest.Repo, agent *cairntest.Client) string {
	repo.Write("pool.go", "package pool\n\nfunc Size() int { return 4 }\n")
	repo.Commit("Add the pool")
	id := learn(agent, "The pool holds four.", "pool.go#Size")
	repo.Cairn("approve", "--yes", id)
	return id
}

func expectFreshness(t *testing.T, agent *cairntest.Client, id, freshness string) {
	t.Helper()
	if found := cairntest.Tool[schemas.RecallResult](agent, "recall", schemas.RecallInput{ID: id}).Results; found[0].Freshness != freshness {
		t.Errorf("%s is %s, want %s", id, found[0].Freshness, freshness)
	}
}

func TestFortyQuickVerdictsLandWhereTheyWereMeant(t *testing.T) {
	const pace = 120 * time.Millisecond
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	stale := verifiedNote(repo, agent)
	ids := writeCandidates(repo, "n", 40)
	b, _ := openPage(repo, t)
	b.slowDown(pace)

	b.press("j")
	var arrived []string
	start := time.Now()
	for n := range ids {
		if n%4 == 1 { // By its id, each belongs in the midst of those still to come.
			arrived = append(arrived, writeCandidates(repo, ids[min(n+2, 39)]+"-", 1)...)
		}
		if n == 5 {
			repo.Write("pool.go", "package pool\n\nfunc Size() int { return 8 }\n")
		}
		// On a machine so busy that the page runs out of cards, a person would wait too. No key waits for a save.
		b.until(`document.querySelector(".card:focus ~ .card:not([hidden])")`)
		time.Sleep(time.Until(start.Add(time.Duration(n) * pace)))
		b.press("aar"[n%3 : n%3+1])
	}
	t.Logf("40 keys took %v", time.Since(start))
	b.settled()
	if eval[bool](b, `Boolean(document.querySelector("#toast.bad, .card:focus"))`) {
		t.Errorf("a key was refused, or the focus went on to a newcomer: %s", eval[string](b, `document.querySelector("#toast").innerText`))
	}
	for n, id := range ids {
		expectNote(t, agent, id, []string{schemas.Verified, schemas.Verified, schemas.Rejected}[n%3], id)
	}
	for _, id := range arrived {
		expectNote(t, agent, id, schemas.Candidate, id)
	}
	expectFreshness(t, agent, stale, schemas.Stale)
}

func TestANoteThatGoesStaleTakesNobodysPlace(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	stale := verifiedNote(repo, agent)
	ids := writeCandidates(repo, "n", 2)
	b, _ := openPage(repo, t)
	b.press("j")
	repo.Write("pool.go", "package pool\n\nfunc Size() int { return 8 }\n")
	b.press("a")
	b.waitFor(".card:last-child", "The pool holds four.")
	b.press("aa")
	b.waitFor("#toast.bad", "no card has the focus")
	b.settled()
	for _, id := range ids {
		expectNote(t, agent, id, schemas.Verified, id)
	}
	expectFreshness(t, agent, stale, schemas.Stale)
}

func TestAVerdictFollowsAnEditThatIsStillSaving(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	stale := verifiedNote(repo, agent)
	ids := writeCandidates(repo, "a", 25)
	repo.Write("pool.go", "package pool\n\nfunc Size() int { return 8 }\n")
	b, _ := openPage(repo, t)
	b.whileSavesHang(func() {
		b.press("je")
		b.retype("The pool holds eight.")
		b.saveEdit()
		b.press("a")
	})
	b.settled()
	expectNote(t, agent, stale, schemas.Verified, "eight")
	expectFreshness(t, agent, stale, schemas.Fresh)
	expectNote(t, agent, ids[0], schemas.Candidate, "Statement")
}

func TestAVerdictAfterARefusedEditIsRefusedToo(t *testing.T) {
	repo := cairntest.NewRepo(t)
	id := writeCandidates(repo, "n", 1)[0]
	b, _ := openPage(repo, t)
	b.press("je")
	b.retype(" ")
	b.whileSavesHang(func() {
		b.saveEdit()
		b.press("a")
	})
	b.waitFor("#toast.bad", "save or cancel your edit")
	b.settled()
	expectNote(t, repo.Serve(), id, schemas.Candidate, "Statement")
}

func TestClicksWithAStillMouseAllCount(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	ids := writeCandidates(repo, "n", 7)
	b, _ := openPage(repo, t)
	b.slowDown(120 * time.Millisecond)
	at := eval[[]float64](b, `{ const box = document.querySelector(".card [value=approve]").getBoundingClientRect(); [box.x + 9, box.y + 9] }`)
	for n := range 6 {
		b.do(chromedp.MouseClickXY(at[0], at[1], chromedp.ClickCount(n+1)))
		time.Sleep(420 * time.Millisecond)
	}
	b.settled()
	for _, id := range ids[:6] {
		expectNote(t, agent, id, schemas.Verified, id)
	}
	expectNote(t, agent, ids[6], schemas.Candidate, ids[6])
}

func TestADoubleClickGivesOneVerdictAndSaysSo(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	ids := writeCandidates(repo, "n", 2)
	b, _ := openPage(repo, t)
	eval[bool](b, `[1, 2].map((detail) => new MouseEvent("click", {detail, bubbles: true, cancelable: true}))
		.forEach((click) => document.querySelector(".card:not([hidden]) [value=approve]").dispatchEvent(click)), true`)
	b.waitFor("#toast.bad", "double click")
	b.settled()
	expectNote(t, agent, ids[0], schemas.Verified, ids[0])
	expectNote(t, agent, ids[1], schemas.Candidate, ids[1])
}

func TestTheLastVerdictCanBeUndone(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	ids := writeCandidates(repo, "n", 3)
	b, _ := openPage(repo, t)
	b.whileSavesHang(func() { b.press("jaru") })
	b.waitFor(".card:focus", ids[1])
	expectNote(t, agent, ids[0], schemas.Verified, ids[0])
	expectNote(t, agent, ids[1], schemas.Candidate, ids[1])
	b.press("a")
	b.waitFor(".card:focus", ids[2])
	b.settled()
	expectNote(t, agent, ids[1], schemas.Verified, ids[1])
}

func TestASelectionOutlastsNewCards(t *testing.T) {
	repo := cairntest.NewRepo(t)
	agent := repo.Serve()
	ids := writeCandidates(repo, "n", 20)
	b, _ := openPage(repo, t)
	b.press("*")
	arrived := writeCandidates(repo, "a", 3)
	b.waitFor(".pager", "of 23")
	b.waitFor("#selected", "20 selected")
	b.press("R")
	b.settled()
	expectNote(t, agent, ids[19], schemas.Rejected, ids[19])
	expectNote(t, agent, arrived[0], schemas.Candidate, arrived[0])
}

func TestAStaleNoteShowsItsChangeAndIsCitedAnew(t *testing.T) {
	var body strings.Builder
	for n := range 100 {
		fmt.Fprintf(&body, "\tstep(%d)\n", n)
	}
	code := "package a\n\nfunc Long() {\n" + body.String() + "}\n\nfunc Old() int {\n\treturn 1\n}\n"
	repo := cairntest.NewRepo(t, "a.go", code)
	repo.Commit("Add a")
	agent := repo.Serve()
	long := learn(agent, "Long takes each step.", "a.go#Long")
	renamed := learn(agent, "One is returned.", "a.go#Old")
	repo.Cairn("approve", "--all", "--yes")
	repo.Write("a.go", strings.NewReplacer("step(79)", "skip(79)", "Old", "New").Replace(code))

	b, _ := openPage(repo, t)
	b.waitFor(".diff del", "step(79)")
	b.waitFor(".diff ins", "83  \tskip(79)")
	b.waitFor(".card:last-child ins", "func New()")
	b.press("*A")
	b.waitFor("#toast.bad", "Left out 1")
	b.settled()
	expectFreshness(t, agent, long, schemas.Fresh)

	b.press("jc")
	b.retype("a.go#Newer")
	b.saveEdit()
	b.waitFor("main [role=alert]", "does not resolve")
	eval[bool](b, `document.querySelector("[name=cite]").focus(), true`)
	b.retype("a.go#New")
	b.saveEdit()
	b.waitFor(".verdicts", "It holds for this code")
	b.waitFor(".cites", "func New() int")
	expectFreshness(t, agent, renamed, schemas.Stale)
	b.click(".verdicts button")
	b.waitFor(".card header", "verified")
	b.until(`location.search === "" && !document.querySelector(".verdicts [name=cite]")`)
	expectFreshness(t, agent, renamed, schemas.Fresh)
}
