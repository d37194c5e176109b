package main

import (
	"strings"
	"testing"
)

func (c chat) shellPrints(line, output string) string {
	return c.told("PostToolUse", `, "tool_name": "Bash", "tool_input": {"command": `+quoted(line)+`}, "tool_response": {"stdout": `+quoted(output)+`}`)
}

func TestShellReadsAsAgentsWriteThem(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	repo.Write("src/[id]/page.go", "package page\n")
	for _, line := range []string{
		"git diff -- src/cart.go", "git show HEAD:src/cart.go", `cat src/\[id\]/page.go`, "cat src/{cart,absent}.go", "timeout 5 cat src/cart.go",
		`f=src; cat "${f}/cart.go"`, `cat "$PWD/src/cart.go"`, `for f in docs/a.md src/*.go; do echo "== $f"; cat $f; done`,
	} {
		wantText(t, chat{repo: repo, session: line}.shell(line), "whole cents")
	}
	for _, line := range []string{
		"cat ${other}src/cart.go", "f=src/cart.go; cat ${f%.go}", "f=src/cart.go; f=$(ls); cat $f", "for f in src/cart.go; do echo $f; done", "timeout 5", "env",
		strings.Repeat("for f in a b c d; do ", 30) + "cat $f" + strings.Repeat("; done", 30), "a=x; " + strings.Repeat("a=$a$a; ", 60) + "cat $a",
	} {
		wantText(t, chat{repo: repo, session: line}.shell(line))
	}
}

func TestTrailKeepsAFailureThatAPipeHides(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	c := chat{repo: repo, session: "a"}
	c.prompt("Round the total")
	c.shellPrints("pytest 2>&1 | tail -5", "FAILED test_round\n1 failed, 3 passed")
	c.shellPrints("make lint | tail", "0 errors")
	c.shellPrints("./report", "2 failed") // Its own status is known.
	id := offeredTrails(repo)[0].ID
	wantText(t, repo.Cairn("trails", id), "FAILED test_round", "[failed] pytest", "[ran] make lint", "[succeeded] ./report")
	c.shellPrints("pytest | head -1", "collected 4 items")
	wantText(t, repo.Cairn("trails", id), "FAILED test_round")
	c.shellPrints("pytest | tail -1", "4 passed")
	if text := repo.Cairn("trails", id); strings.Contains(text, "test_round") {
		t.Errorf("the failure is mended, but the trail has it:\n%s", text)
	}
}

func TestOwnRunCountsOnlyAfterTheLinesLastEdit(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	repo.Write(".cairn/contract/unit.md", "---\nkind: check\nrun: [git, version]\n---\nIt runs.\n")
	repo.Cairn("approve", "--all", "--yes")
	repo.Cairn("check")
	for line, request := range map[string][]string{
		"git version && sed -i s/a/b/ docs/a.md": {"cairn check unit"},
		"sed -i s/a/b/ docs/a.md && git version": nil,
		"timeout 60 git version":                 nil,
	} {
		c := chat{repo: repo, session: line}
		c.edit("docs/a.md", line)
		c.shell(line)
		wantText(t, c.send("Stop", "").Reason, request...)
	}
}

func TestDeadendComesWhenAPipeHidesTheStatus(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	for _, line := range []string{"cd src && make 2>&1 | tail -5", "make; echo $?", "make || true"} {
		wantText(t, chat{repo: repo, session: line}.shellPrints(line, poolError), "Keep sockets open")
	}
	wantText(t, chat{repo: repo, session: "a"}.shellPrints("cat log | tail; echo", poolError))
}

func TestUnreadEditIsBlamedOnlyForItsOwnChange(t *testing.T) {
	t.Parallel()
	repo := newShop(t)
	changed := strings.Replace(cartSource, "1", "2", 1)
	wantText(t, chat{repo: repo, session: "a"}.edit("src/cart.go", changed), "your edit changed")
	repo.Commit("Change the total")
	text := chat{repo: repo, session: "b"}.edit("src/cart.go", changed+"\nvar rate = 1\n")
	wantText(t, text, "always one", "stale")
	if strings.Contains(text, "your edit") {
		t.Errorf("blamed for an earlier commit:\n%s", text)
	}
}
