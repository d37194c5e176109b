package main

import (
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

func TestWithoutHooksANoteGoesToItsSessionsTask(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "a.txt", "a\n")
	call := func(session *cairntest.Client, tool string, arguments map[string]string) {
		t.Helper()
		if _, err := session.Try(t.Context(), tool, arguments, new(any)); err != nil {
			t.Fatal(err)
		}
	}
	working := repo.Serve()
	call(working, "checkpoint", map[string]string{"taskId": "retry", "title": "Retry", "writeTargets": "a.txt"})
	call(working, "deadend", map[string]string{"attempt": "Sleep between tries", "reason": "It hides the race"})
	call(repo.Serve(), "learn", map[string]string{"statement": "Found by a bystander"})

	summary := repo.Cairn("status", "retry", "--format", "md")
	if !strings.Contains(summary, "Sleep between tries") || strings.Contains(summary, "bystander") {
		t.Errorf("the summary is:\n%s", summary)
	}
}

func TestATrailDoesNotClaimWhatAMergeBroughtIn(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "a.txt", "a\n", "b.txt", "b\n")
	theirs := repo.Repo
	theirs.Dir = t.TempDir()
	repo.Git("clone", "-q", ".", theirs.Dir)
	theirs.Write("a.txt", "theirs\n")
	theirs.Git("commit", "-qam", "Change a", "--author", "colleague <colleague@example.com>")
	repo.Git("fetch", "-q", theirs.Dir, "HEAD:theirs")

	conversation := chat{repo: repo, session: "a"}
	conversation.prompt("Change both files")
	conversation.edit("a.txt", "ours\n")
	conversation.edit("b.txt", "ours\n")
	repo.Git("checkout", "-q", "a.txt")
	repo.Commit("Change b")
	repo.Git("merge", "-q", "--no-edit", "theirs")
	conversation.send("StopFailure", `, "error": "rate_limit"`)

	wantText(t, repo.Cairn("trails", offeredTrails(repo)[0].ID), "a.txt (unchanged)", "b.txt (committed)")
}
