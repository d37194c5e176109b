//go:build e2e && linux

package e2e

import (
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/store/storetest"
)

// An agent runs one conversation in a repository, and gives the model that took part in it.
type agent func(t *testing.T, repo *cairntest.Repo, script []cairntest.Step) *model

func claude(t *testing.T, repo *cairntest.Repo, script []cairntest.Step) *model {
	m := startModel(t, script)
	u := newUser(t, "ANTHROPIC_BASE_URL="+m.url, "ANTHROPIC_API_KEY=unused", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_AUTOUPDATER=1")
	// The platform's package holds the program itself, so the install script need not run.
	program := "@anthropic-ai/claude-code-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + "/claude"
	m.check(t, u.run(repo.Dir, program, "-p", "Carry on.", "--allowedTools", "mcp__cairn,EnterWorktree,Bash"))
	return m
}

func codex(t *testing.T, repo *cairntest.Repo, script []cairntest.Step) *model {
	m := startModel(t, script)
	u := newUser(t, "MODEL_KEY=unused")
	home := storetest.Repo{T: t, Dir: u.home}
	home.Write(".codex/config.toml", fmt.Sprintf(`model_provider = "local"
check_for_update_on_startup = false
[model_providers.local]
name = "local"
wire_api = "responses"
env_key = "MODEL_KEY"
base_url = "%s/v1"
[projects.%q]
trust_level = "trusted"
[features]
apps = false
plugins = false
[analytics]
enabled = false
[feedback]
enabled = false
[otel]
metrics_exporter = "none"
`, m.url, repo.Dir))
	m.check(t, u.run(repo.Dir, ".bin/codex", "exec", "Carry on."))
	return m
}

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
		for order, pair := range map[string][2]agent{"claude-then-codex": {claude, codex}, "codex-then-claude": {codex, claude}} {
			t.Run(transport+"-"+order, func(t *testing.T) {
				t.Parallel()
				repo := cairntest.NewRepo(t, cairntest.TourFiles...)
				configure(repo)
				if first := pair[0](t, repo, cairntest.Tour); !strings.Contains(first.opening, "checkpoint before you stop.") {
					t.Error("the model was not shown the first paragraph of the server's instructions")
				}
				pair[1](t, repo, resumption)
			})
		}
	}
}

func TestClaudeGetsTheBriefBeforeItsFirstTurn(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	repo.Cairn("init", "--client", "claude")
	repo.Cairn("checkpoint", "--title", "Round refunds", "--next-action", "Write the rounding test")
	if m := claude(t, repo, nil); !strings.Contains(m.opening, "Write the rounding test") {
		t.Error("the first request does not hold the task's next action")
	}
}
