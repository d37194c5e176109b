//go:build e2e && linux

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

var transports = map[string]func(*cairntest.Repo){
	"stdio": func(repo *cairntest.Repo) { repo.Cairn("init", "--client", "claude", "--client", "codex") },
	"http": func(repo *cairntest.Repo) {
		url := repo.ServeHTTP().URL
		bearer := "Bearer " + cairntest.Token
		repo.Write(".mcp.json", fmt.Sprintf(`{"mcpServers":{"cairn":{"type":"http","url":%q,"headers":{"Authorization":%q}}}}`, url, bearer))
		repo.Write(".codex/config.toml", fmt.Sprintf("[mcp_servers.cairn]\nurl = %q\nhttp_headers = { Authorization = %q }\n", url, bearer))
	},
}

// resumption follows cairntest.Tour, which leaves a task held by an open decision.
var resumption = []cairntest.Step{
	{Tool: "brief", Input: `{}`, Shows: "Write the rounding test"},
	{Tool: "handoff", Input: `{}`, Shows: "Round half up?"},
	{Tool: "checkpoint", Input: `{"decisions":[{"id":"mode","value":"Yes","source":"The user said half up"}]}`, Shows: "saved"},
	{Tool: "handoff", Input: `{}`, Shows: "needs-evidence"},
	{Tool: "handoff", Input: `{"consumerRunId":"$consumerRunId","read":["$receipt"]}`, Shows: "ready-to-implement"},
	// With no person at the client, the review approved nothing.
	{Tool: "recall", Input: `{"query":"integer cents","kind":"knowledge"}`, Shows: "candidate"},
}

func TestOneAgentCallsEveryToolAndTheOtherResumes(t *testing.T) {
	for transport, configure := range transports {
		for order, pair := range map[string][2]client{"claude-then-codex": {claude, codex}, "codex-then-claude": {codex, claude}} {
			t.Run(transport+"-"+order, func(t *testing.T) {
				t.Parallel()
				repo := cairntest.NewRepo(t, cairntest.TourFiles...)
				configure(repo)
				if first := pair[0].converse(t, repo, cairntest.Tour); !strings.Contains(first.opening, "else checkpoint with lifecycle completed.") {
					t.Error("the model was not shown the first paragraph of the server's instructions")
				}
				pair[1].converse(t, repo, resumption)
			})
		}
	}
}

func TestClaudeGetsTheBriefBeforeItsFirstTurn(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	repo.Cairn("init", "--client", "claude")
	repo.Cairn("checkpoint", "--title", "Round refunds", "--next-action", "Write the rounding test")
	if m := claude.converse(t, repo, nil); !strings.Contains(m.opening, "Write the rounding test") {
		t.Error("the first request does not hold the task's next action")
	}
}
