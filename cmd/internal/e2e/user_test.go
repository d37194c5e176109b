//go:build e2e && linux

package e2e

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

var cairnTool = regexp.MustCompile(`cairn[-_]+brief`)

func TestTheUsersOwnSetUpBriefsInAnyRepository(t *testing.T) {
	const next = "Weigh the empty box"
	for _, c := range []client{claude, codex, gemini, copilot} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			repo := cairntest.NewRepo(t, "parcel/weigh.go", "package parcel\n")
			u := c.signIn(t, repo)
			u.atHome().Cairn("init", "--user", "--client", c.name)

			save := cairntest.Step{Tool: "checkpoint", Input: `{"title":"Add a tare","nextAction":"` + next + `"}`, Shows: "saved"}
			first := c.converseAs(u, filepath.Join(repo.Dir, "parcel"), []cairntest.Step{save})
			wantCount(t, first.opening, briefHeader, 1)
			if second := c.converseAs(u, repo.Dir, nil); !strings.Contains(second.opening, next) {
				t.Error("the next conversation was not told of the task")
			}
			if status := repo.Git("status", "--porcelain"); status != "" {
				t.Errorf("git sees:\n%s", status)
			}

			// The client has written to its own files since.
			u.atHome().Cairn("uninstall", "--user")
			if last := c.converseAs(u, repo.Dir, nil); strings.Contains(last.opening, briefHeader) || cairnTool.MatchString(last.opening) {
				t.Error("the client still has Cairn")
			}
		})
	}
}
