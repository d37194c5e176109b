package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

func TestFinishingGateDoesNotAssumeTheServersWorktree(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "api/a.txt", "a\n", "web/w.txt", "w\n")
	repo.Git("branch", "-M", "main")
	side := *repo
	side.Dir = filepath.Join(repo.Dir, "trees", "side")
	repo.Git("worktree", "add", "--quiet", side.Dir)
	repo.Cairn("checkpoint", "fix", "--title", "Fix", "--requirements", "r", "--write-targets", "api/a.txt")
	c := repo.Serve()
	type call = map[string]string
	finish := call{"taskId": "fix", "intent": "complete"}
	ready := func(input call) {
		t.Helper()
		if out := cairntest.Tool[schemas.HandoffResult](c, "handoff", input); out.Gate.Status == schemas.GateHold {
			t.Errorf("%v is held: %+v", input, out.Gaps)
		}
	}
	refused := func(tool string, input call, fix string) {
		t.Helper()
		_, err := c.Try(t.Context(), tool, input, &struct{}{})
		if err == nil || !strings.Contains(err.Error(), "another worktree") || !strings.Contains(err.Error(), fix) {
			t.Errorf("%s %v gave %v", tool, input, err)
		}
	}

	// Other work in the other worktree is none of the task's.
	side.Write("web/w.txt", "other work\n")
	ready(finish)

	side.Write("api/a.txt", "fixed there\n")
	refused("handoff", finish, "merge it here first")
	side.Commit("Fix it")
	refused("checkpoint", call{"taskId": "fix", "lifecycle": "completed"}, "side")
	ready(call{"taskId": "fix", "intent": "complete", "project": repo.Dir})
	repo.Cairn("handoff", "fix", "--intent", "complete")

	// Work here is judged here, unless the task was taken further there.
	repo.Write("api/a.txt", "fixed here\n")
	ready(finish)
	record := schemas.KindTask.Path("fix")
	side.Write(record, repo.Read(record))
	side.Cairn("checkpoint", "fix", "--progress", "Further")
	refused("handoff", finish, "there, pass project")

	repo.Git("checkout", "api/a.txt")
	repo.Cairn("checkpoint", "fix", "--lifecycle", "cancelled")
	refused("handoff", call{"intent": "complete"}, "there, pass project")
}
