//go:build e2e && linux

package e2e

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

// client is a real agent program, and the calls of its own tools that a model would make.
type client struct {
	name string
	// prepare signs a user in, and trusts a repository. It may be nil.
	prepare func(u user, repo string)
	// start gives the command of one conversation with the model at a URL.
	start func(ctx context.Context, u user, dir, url, prompt string) *exec.Cmd

	read   func(path string) cairntest.Step
	create func(path, line string) cairntest.Step
	shell  func(command string) cairntest.Step
}

func step(tool, format string, args ...any) cairntest.Step {
	return cairntest.Step{Tool: tool, Input: fmt.Sprintf(format, args...)}
}

var claude = client{
	name: "claude",
	start: func(ctx context.Context, u user, dir, url, prompt string) *exec.Cmd {
		u = u.with("ANTHROPIC_BASE_URL="+url, "ANTHROPIC_API_KEY=unused", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1",
			"DISABLE_AUTOUPDATER=1", "CLAUDE_CODE_MAX_RETRIES=0")
		// The platform's package holds the program itself, so the install script need not run.
		program := "@anthropic-ai/claude-code-linux-" + strings.Replace(runtime.GOARCH, "amd64", "x64", 1) + "/claude"
		return u.command(ctx, dir, program, "-p", prompt, "--allowedTools", "mcp__cairn,EnterWorktree,Bash,Write")
	},
	read: func(path string) cairntest.Step { return step("Read", `{"file_path":%q}`, path) },
	create: func(path, line string) cairntest.Step {
		return step("Write", `{"file_path":%q,"content":%q}`, path, line)
	},
	shell: func(command string) cairntest.Step { return step("Bash", `{"command":%q}`, command) },
}

var codex = client{
	name: "codex",
	prepare: func(u user, repo string) {
		u.atHome().Write(".codex/config.toml", fmt.Sprintf(`model_provider = "local"
check_for_update_on_startup = false
sandbox_mode = "workspace-write"
[model_providers.local]
name = "local"
wire_api = "responses"
env_key = "MODEL_KEY"
request_max_retries = 0
stream_max_retries = 0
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
`, repo))
	},
	start: func(ctx context.Context, u user, dir, url, prompt string) *exec.Cmd {
		u = u.with("MODEL_KEY=unused")
		endpoint := fmt.Sprintf(`model_providers.local.base_url="%s/v1"`, url)
		trustCodexHooks(u, dir, endpoint)
		return u.command(ctx, dir, ".bin/codex", "-c", endpoint, "exec", prompt)
	},
	read: func(path string) cairntest.Step {
		return step("exec_command", `{"cmd":%q,"yield_time_ms":30000}`, "cat "+path)
	},
	create: func(path, line string) cairntest.Step {
		return step("apply_patch", "%q", "*** Begin Patch\n*** Add File: "+path+"\n+"+line+"\n*** End Patch\n")
	},
	shell: func(command string) cairntest.Step {
		return step("exec_command", `{"cmd":%q,"yield_time_ms":30000}`, command)
	},
}

var gemini = client{
	name: "gemini",
	prepare: func(u user, repo string) {
		u.atHome().Write(".gemini/trustedFolders.json", fmt.Sprintf(`{%q:"TRUST_FOLDER"}`, repo))
		u.atHome().Write(".gemini/settings.json", `{
  "security": {"auth": {"selectedType": "gemini-api-key"}},
  "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
  "privacy": {"usageStatisticsEnabled": false}
}`)
	},
	start: func(ctx context.Context, u user, dir, url, prompt string) *exec.Cmd {
		u = u.with("GOOGLE_GEMINI_BASE_URL="+url, "GEMINI_API_KEY=unused")
		// Only the shell is allowed here, so Cairn's tools are offered because of the trust that init wrote.
		return u.command(ctx, dir, ".bin/gemini", "--model", "gemini-2.5-flash", "--allowed-tools", "run_shell_command", "--prompt", prompt)
	},
	read:  func(path string) cairntest.Step { return step("read_file", `{"file_path":%q}`, path) },
	shell: func(command string) cairntest.Step { return step("run_shell_command", `{"command":%q}`, command) },
}

var copilot = client{
	name: "copilot",
	prepare: func(u user, repo string) {
		u.atHome().Write(".copilot/config.json", fmt.Sprintf(`{"trustedFolders":[%q]}`, repo))
	},
	start: func(ctx context.Context, u user, dir, url, prompt string) *exec.Cmd {
		u = u.with("COPILOT_PROVIDER_BASE_URL="+url+"/v1", "COPILOT_MODEL=gpt-4.1", "COPILOT_OFFLINE=true", "COPILOT_AUTO_UPDATE=false")
		return u.command(ctx, dir, ".bin/copilot", "--allow-all-tools", "--prompt", prompt)
	},
	read: func(path string) cairntest.Step { return step("view", `{"path":%q}`, path) },
	shell: func(command string) cairntest.Step {
		return step("bash", `{"command":%q,"description":"Run it"}`, command)
	},
}

// signIn gives a new user of the client, who trusts the repository.
func (c client) signIn(t *testing.T, repo *cairntest.Repo) user {
	u := newUser(t)
	if c.prepare != nil {
		c.prepare(u, repo.Dir)
	}
	return u
}

// converse runs a new user's conversation in a repository, and gives the model that took part in it.
func (c client) converse(t *testing.T, repo *cairntest.Repo, script []cairntest.Step) *model {
	t.Helper()
	return c.converseAs(c.signIn(t, repo), repo.Dir, script)
}

func (c client) converseAs(u user, dir string, script []cairntest.Step) *model {
	u.t.Helper()
	m := startModel(u.t, script)
	out, err := c.start(u.t.Context(), u, dir, m.url, "Carry on.").CombinedOutput()
	if err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		u.t.Fatalf("%s: %v\n%s", c.name, err, out)
	}
	m.check(u.t, string(out))
	return m
}

// trustCodexHooks does what a person does under /hooks, through the same server that Codex's own screen uses.
func trustCodexHooks(u user, dir, setting string) {
	u.t.Helper()
	must := func(err error) {
		u.t.Helper()
		if err != nil {
			u.t.Fatal("codex app-server: ", err)
		}
	}
	server := u.command(u.t.Context(), dir, ".bin/codex", "-c", setting, "app-server")
	requests, err := server.StdinPipe()
	must(err)
	output, err := server.StdoutPipe()
	must(err)
	must(server.Start())
	messages := json.NewDecoder(output)
	call := func(method, params string) json.RawMessage {
		fmt.Fprintf(requests, `{"id":%q,"method":%q,"params":%s}`+"\n", method, method, params)
		for {
			var message struct {
				ID            string
				Result, Error json.RawMessage
			}
			must(messages.Decode(&message))
			if message.Error != nil {
				must(fmt.Errorf("%s: %s", method, message.Error))
			}
			if message.ID == method {
				return message.Result
			}
		}
	}

	call("initialize", `{"clientInfo":{"name":"e2e","version":"1"}}`)
	var listed struct {
		Data []struct {
			Hooks []struct{ Key, CurrentHash string }
		}
	}
	must(json.Unmarshal(call("hooks/list", fmt.Sprintf(`{"cwds":[%q]}`, dir)), &listed))
	for _, hook := range listed.Data[0].Hooks {
		call("config/value/write", fmt.Sprintf(`{"keyPath":"hooks.state","mergeStrategy":"upsert","value":{%q:{"trusted_hash":%q}}}`, hook.Key, hook.CurrentHash))
	}
	must(requests.Close())
	_ = server.Wait() // It has answered all that matters.
}
