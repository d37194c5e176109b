//go:build e2e && linux

package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

func TestInspector(t *testing.T) {
	for _, transport := range []string{"stdio", "http"} {
		for _, era := range []string{"legacy", "modern"} {
			t.Run(transport+"-"+era, func(t *testing.T) {
				t.Parallel()
				repo := cairntest.NewRepo(t, ".cairn/tasks/refunds.json", `{"title":"Round refunds"}`)
				target := []string{"--cli", "cairn", "serve"}
				if transport == "http" {
					target = []string{"--cli", repo.ServeHTTP().URL, "--header", "Authorization: Bearer " + cairntest.Token}
				}
				inspect := func(args ...string) string {
					return newUser(t).run(repo.Dir, ".bin/mcp-inspector", slices.Concat(target, []string{"--protocol-era", era, "--method"}, args)...)
				}

				listed := inspect("tools/list", "--strict")
				for _, step := range cairntest.Tour {
					if !strings.Contains(listed, `"name": "`+step.Tool+`"`) {
						t.Errorf("%s is not listed:\n%s", step.Tool, listed)
					}
				}
				if before, _, _ := strings.Cut(listed, "{"); before != "" || !strings.HasSuffix(listed, "}\n") {
					t.Errorf("the Inspector has remarks:\n%s", listed)
				}
				for _, call := range []string{"tools/call --tool-name brief", "resources/read --uri cairn://tasks/refunds", "prompts/get --prompt-name resume"} {
					if out := inspect(strings.Fields(call)...); !strings.Contains(out, "Round refunds") {
						t.Errorf("%s gave:\n%s", call, out)
					}
				}
			})
		}
	}
}

// The scenarios that need no fixture in the server.
var scenarios = []string{
	"server-initialize", "ping", "logging-set-level", "completion-complete", "tools-list", "resources-list",
	"resources-subscribe", "resources-unsubscribe", "prompts-list", "server-sse-multiple-streams", "dns-rebinding-protection",
}

func TestConformance(t *testing.T) {
	url := cairntest.NewRepo(t).ServeHTTP("--no-auth").URL // The suite cannot send a token.
	for _, scenario := range scenarios {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			if out := u.run(u.home, ".bin/conformance", "server", "--url", url, "--scenario", scenario); !strings.Contains(out, " 0 failed, 0 warnings") {
				t.Error(out)
			}
		})
	}
}
