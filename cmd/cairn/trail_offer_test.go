package main

import (
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

func TestTrailIsOfferedUntilItsOwnEditsAreCommitted(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "src/cart.go", cartSource)
	want := func(count int, when string) {
		t.Helper()
		for range 2 { // The second answer is a remembered one.
			if offers := offeredTrails(repo); len(offers) != count {
				t.Errorf("%s: offered %+v", when, offers)
			}
		}
	}
	commitOnly := func(file string) {
		repo.Git("add", file)
		repo.Git("commit", "--quiet", "-m", "Change "+file, "--", file)
	}
	c := chat{repo: repo, session: "a"}
	c.prompt("Add tax to the total of the cart")
	c.edit("src/cart.go", "package basket\n")
	c.edit("src/tax.go", "package basket\n")
	c.send("Stop", "")

	repo.Write("README.md", "Other work\n")
	commitOnly("README.md")
	want(1, "after an unrelated commit")
	commitOnly("src/cart.go")
	want(1, "with one file left")
	commitOnly("src/tax.go")
	want(0, "once all is committed")
	repo.Write("src/cart.go", "package cart\n")
	repo.Write("README.md", "More\n")
	commitOnly("README.md")
	want(0, "after someone else's edit")
}

func TestTrailOfAFormatterIsOffered(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "src/cart.go", cartSource)
	looking := chat{repo: repo, session: "looking"}
	looking.prompt("Does the project build at present?")
	looking.shell("make")
	looking.send("Stop", "")

	c := chat{repo: repo, session: "a"}
	c.prompt("Format all of the project's files")
	time.Sleep(50 * time.Millisecond) // A file's time may lag behind the clock.
	repo.Write("src/cart.go", "package cart\n")
	c.shell("make fmt")
	c.send("Stop", "")
	offers := offeredTrails(repo)
	if len(offers) != 1 || offers[0].Edited != 1 {
		t.Fatalf("offered %+v", offers)
	}
	wantText(t, repo.Cairn("trails", offers[0].ID), "src/cart.go (uncommitted)")
}

func TestEditBeforeACommandBeganIsNotTheAgents(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	quick := chat{repo, "quick", `, "duration_ms": 5`}
	slow := chat{repo, "slow", `, "duration_ms": 600000`}
	quick.prompt("Vet the cart and tell me the result")
	slow.prompt("Vet the cart and tell me the result")
	time.Sleep(50 * time.Millisecond)
	repo.Write("src/cart.go", "package cart\n\nfunc Total() int { return 2 }\n")
	time.Sleep(2200 * time.Millisecond) // This is longer than a hook may take to start.

	if told := quick.shell("go vet src/cart.go"); strings.Contains(told, "always one") {
		t.Errorf("a person's edit is blamed on the agent:\n%s", told)
	}
	quick.send("Stop", "")
	if offers := offeredTrails(repo); len(offers) != 1 {
		t.Errorf("only the conversation that is still at work should be offered: %+v", offers)
	}
	wantText(t, slow.shell("go vet src/cart.go"), "always one")
}
