//go:build e2e && linux

package e2e

import (
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

// With no hooks, only the client's roots can tell the server where Claude Code has gone.
func TestClaudeBreaksACheckInAWorktreeAndTheGateHolds(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "rate.txt", "good\n", ".gitignore", ".claude/worktrees/\n",
		".cairn/contract/unit.md", "---\nkind: check\nrun: [grep, -q, good, rate.txt]\n---\n")
	repo.Cairn("init", "--client", "claude", "--no-hooks")
	repo.Cairn("approve", "--all", "--yes")
	repo.Cairn("checkpoint", "rate", "--title", "Change the rate", "--requirement", "It is right", "--write-target", "rate.txt")
	repo.Git("add", "--all")
	repo.Git("commit", "--quiet", "--message", "Set up")
	repo.Cairn("check")

	finish := `{"taskId":"rate","intent":"complete"}`
	claude.converse(t, repo, []cairntest.Step{
		{Tool: "handoff", Input: finish, Shows: "ready-to-complete"},
		{Tool: "EnterWorktree", Input: `{"name":"trial"}`, Shows: "trial"},
		{Tool: "Bash", Input: `{"command":"echo bad > rate.txt; cairn check; true"}`, Shows: "unit"},
		{Tool: "handoff", Input: finish, Shows: `"code":"check-failed"`},
	})
}
