//go:build unix

package store_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/store"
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

	git, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	counting := fmt.Sprintf("#!/bin/sh\necho >> '%s/calls'\nexec '%s' \"$@\"\n", bin, git)
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte(counting), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
	project, err := store.Open(repo.Dir, neutral{})
	if err != nil {
		t.Fatal(err)
	}
	moved := project.Snapshot().Cites.MovedCites(nil)
	calls, _ := os.ReadFile(filepath.Join(bin, "calls"))
	if count := strings.Count(string(calls), "\n"); count != 1 || len(moved) > 0 {
		t.Errorf("%d git processes found %v", count, moved)
	}
}
