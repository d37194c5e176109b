//go:build unix

package store_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/storetest"
)

func TestOneWalkOfHistoryServesAllDeletedFiles(t *testing.T) {
	repo := storetest.NewRepo(t)
	for i := range 30 {
		repo.Write(fmt.Sprintf("old/%d.go", i), fmt.Sprintln("package p", i))
		repo.Write(fmt.Sprintf(".cairn/knowledge/n%d.md", i), fmt.Sprintf("---\ncites: [{ref: old/%d.go, digest: abc}]\n---\nFact %d.\n", i, i))
	}
	repo.Commit("Add")
	repo.Git("rm", "--quiet", "-r", "old")
	repo.Commit("Delete")

	calls := gitCalls(t)
	moved := newProcess(t, repo).Cites.MovedCites(nil)
	if count := strings.Count(calls(), "\n"); count != 1 || len(moved) > 0 {
		t.Errorf("%d git processes found %v", count, moved)
	}
}

// gitCalls records each git process from now on, as a line of its arguments.
func gitCalls(t *testing.T) func() string {
	t.Helper()
	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	counting := fmt.Sprintf("#!/bin/sh\necho \"$*\" >> '%s/calls'\nexec '%s' \"$@\"\n", bin, git)
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte(counting), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	return func() string {
		calls, _ := os.ReadFile(filepath.Join(bin, "calls"))
		return string(calls)
	}
}

func TestAWalkThroughHistoryGoesBackAsFarAsThePinsAndNoFurther(t *testing.T) {
	const text = "the one line that a note is about\n"
	repo := storetest.NewRepo(t, "early.txt", "early "+text, "late.txt", "late "+text)
	repo.Write("late.txt", "first\nlate "+text)
	repo.Commit("Before any note")
	ancient := newProcess(t, repo).Git().Commit
	repo.Write("other.txt", "x")
	repo.Commit("Go on")
	pin := func(ref string) schemas.Cite {
		pinned, err := newProcess(t, repo).Cites.Pin(ref)
		if err != nil {
			t.Fatal(err)
		}
		return pinned
	}
	move := func(name, kept string) {
		repo.Write(name+".txt", kept)
		repo.Write("new-"+name+".txt", "Another file.\nIt has\nmuch\nmore.\n"+name+" "+text)
		repo.Commit("Move " + name)
	}
	early := pin("early.txt:1")
	move("early", "")
	late := pin("late.txt:2")
	move("late", "first\n")

	// The second cite needs an earlier commit than the first.
	for i, c := range []schemas.Cite{late, early} {
		want := []string{"new-late.txt:5", "new-early.txt:5"}[i]
		if got := newProcess(t, repo).Cites.Locate(c); !got.Fresh || got.Now != want {
			t.Errorf("got %+v, want it fresh at %s", got, want)
		}
		if strings.Contains(repo.Read(".cairn/local/renames.json"), `"`+ancient+`":[`) {
			t.Errorf("for %s, the walk read a commit from before its pin", c.Ref)
		}
	}
}

func TestOneCallScansTheSameFilesOnce(t *testing.T) {
	repo := storetest.NewRepo(t, "a.go", "a")
	s := newProcess(t, repo)
	calls := gitCalls(t)
	for range 3 {
		selected, err := s.Checks.Select(schemas.Selection{})
		if err != nil || !selected.Has("a.go") {
			t.Fatalf("got %+v, %v", selected, err)
		}
	}
	if got := calls(); strings.Count(got, "\n") != 1 {
		t.Errorf("git ran as:\n%s", got)
	}
}
