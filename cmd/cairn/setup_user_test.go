package main

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/store/storetest"
)

// newHome is a fresh home folder with these files, in which cairn runs as its user.
func newHome(t *testing.T, files ...string) *cairntest.Repo {
	dir := t.TempDir()
	env := append(cairntest.Env(dir), "APPDATA="+filepath.Join(dir, "AppData"))
	home := &cairntest.Repo{Repo: storetest.Repo{T: t, Dir: dir, Env: env}}
	for i := 0; i < len(files); i += 2 {
		home.Write(files[i], files[i+1])
	}
	return home
}

func TestUninstallUndoesInitForAUser(t *testing.T) {
	for name, files := range map[string][]string{
		"nothing there": {},
		"in use": {
			".claude.json", "{\n  \"numStartups\": 4,\n  \"mcpServers\": {}\n}",
			".claude/settings.json", "\ufeff{\r\n\t\"hooks\": {\"Stop\": [{\"hooks\": []}]}\r\n}\r\n",
			".codex/config.toml", "model = 'm'\n# last",
			".gemini/settings.json", "// mine\n{\"ui\": {},}\n",
			".config/opencode/opencode.json", `{"mcp":{"other":{"type":"remote"}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			home := newHome(t, files...)
			original := worktree(t, home.Dir)
			home.Cairn("init", "--user", "--client", "all", "--dry-run")
			home.Cairn("init", "--user", "--client", "none")
			home.Cairn("uninstall", "--user")
			sameTree(t, "after runs that do nothing", worktree(t, home.Dir), original)

			home.Cairn("init", "--user", "--client", "all")
			for i := 0; i < len(files); i += 2 {
				checkEdited(t, files[i], files[i+1], home.Read(files[i]))
			}
			installed := worktree(t, home.Dir)
			if mode := installed[".codex/hooks.json"]; runtime.GOOS != "windows" && !strings.HasPrefix(mode, "-rw-------") {
				t.Errorf("others may read a new file: %s", mode)
			}
			home.Cairn("init", "--user", "--client", "all")
			home.Cairn("uninstall", "--user", "--dry-run")
			sameTree(t, "after a second run", worktree(t, home.Dir), installed)

			home.Cairn("uninstall", "--user")
			sameTree(t, "after uninstall", worktree(t, home.Dir), original)
		})
	}
}

func TestInitForAUserFollowsVariablesAndLinks(t *testing.T) {
	t.Parallel()
	elsewhere := newHome(t, "dotfiles/claude.json", "{}\n")
	home := newHome(t)
	if err := os.Symlink(filepath.Join(elsewhere.Dir, "dotfiles/claude.json"), filepath.Join(home.Dir, ".claude.json")); err != nil {
		t.Skip("this system makes no symlinks:", err)
	}
	originalHome := worktree(t, home.Dir)
	original := worktree(t, elsewhere.Dir)
	moved := *home
	moved.Env = append([]string{"CODEX_HOME=" + filepath.Join(elsewhere.Dir, "codex")}, home.Env...)
	moved.Cairn("init", "--user", "--client", "claude,codex")
	wantText(t, elsewhere.Read("codex/config.toml")+elsewhere.Read("dotfiles/claude.json"), "[mcp_servers.cairn]", `"cairn"`)

	if result := home.Run("", "uninstall", "--user"); result.Exit != 1 || !strings.Contains(result.Stdout, "CODEX_HOME") {
		t.Errorf("without the variable: %+v", result)
	}
	moved.Cairn("uninstall", "--user")
	sameTree(t, "at home", worktree(t, home.Dir), originalHome)
	sameTree(t, "elsewhere", worktree(t, elsewhere.Dir), original)
}

func TestUninstallKeepsTablesThatCodexPutAboveTheEndMarker(t *testing.T) {
	t.Parallel()
	const own = "model = 'm'\n"
	const added = "\n[projects.shop]\ntrust_level = 'trusted'\n"
	home := newHome(t, ".codex/config.toml", own)
	home.Cairn("init", "--user", "--client", "codex")
	home.Write(".codex/config.toml", strings.Replace(home.Read(".codex/config.toml"), "# cairn:end", added+"# cairn:end", 1))
	home.Cairn("uninstall", "--user")
	if got := home.Read(".codex/config.toml"); got != own+added {
		t.Errorf("the config is %q", got)
	}
}

func TestAUsersAndAProjectsHookBriefOnce(t *testing.T) {
	t.Parallel()
	const start = `{"hook_event_name":"SessionStart","session_id":"one","source":"startup"}`
	repo := cairntest.NewRepo(t, "a.txt", "a\n")
	wantText(t, repo.Run(start, "hook", "--client", "codex", "--user").Stdout, "brief for this project")
	if status := repo.Git("status", "--porcelain", "--ignored"); status != "" {
		t.Errorf("the hook left:\n%s", status)
	}

	repo.Cairn("init", "--client", "codex")
	next := strings.Replace(start, "one", "two", 1)
	both := repo.Run(next, "hook", "--client", "codex", "--user").Stdout + repo.Run(next, "hook", "--client", "codex").Stdout
	if strings.Count(both, "brief for this project") != 1 {
		t.Errorf("the two hooks said:\n%s", both)
	}
}

func TestServeAllowsForWhatGeminiAndCursorSend(t *testing.T) {
	t.Parallel()
	repo := cairntest.NewRepo(t, "a.txt", "a\n")
	type input struct {
		Title string `json:"title"`
		Wait  bool   `json:"wait_for_previous"`
	}
	cairntest.Tool[struct{}](repo.Serve("--project", "${workspaceFolder}"), "checkpoint", input{"Weigh the box", true})
	wantText(t, repo.Cairn("brief"), "Weigh the box")
}
