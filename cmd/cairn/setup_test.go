package main

import (
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/storetest"
)

// worktree maps every path outside .git to its mode and content.
func worktree(t *testing.T, dir string) map[string]string {
	t.Helper()
	tree := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if path == ".git" {
			return fs.SkipDir
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		content, _ := os.ReadFile(filepath.Join(dir, path)) // A folder has none.
		tree[path] = info.Mode().String() + " " + string(content)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

func sameTree(t *testing.T, when string, got, want map[string]string) {
	t.Helper()
	all := maps.Clone(want)
	maps.Copy(all, got)
	for _, path := range slices.Sorted(maps.Keys(all)) {
		if got[path] != want[path] {
			t.Errorf("%s, %s is\n%q, want\n%q", when, path, got[path], want[path])
		}
	}
}

// onlyInserts reports whether every character of before is still in after, in order.
func onlyInserts(before, after string) bool {
	for _, r := range before {
		var found bool
		_, after, found = strings.Cut(after, string(r))
		if !found {
			return false
		}
	}
	return true
}

func checkEdited(t *testing.T, path, before, after string) {
	t.Helper()
	if !strings.Contains(before, "\x00") && strings.Contains(before, "\r\n") && strings.Count(after, "\n") != strings.Count(after, "\r\n") {
		t.Errorf("%s has mixed line ends: %q", path, after)
	}
	text := disk.Text([]byte(after))
	var err error
	switch filepath.Ext(path) {
	case ".json":
		_, err = hujson.Parse(text)
	case ".toml":
		err = toml.Unmarshal(text, &struct{}{})
	}
	if err != nil || !strings.Contains(string(text), "cairn") || !onlyInserts(string(disk.Text([]byte(before))), string(text)) {
		t.Errorf("%s after init (%v):\n%s", path, err, text)
	}
}

// roundTrip sets a project up twice, then undoes it in a clone and in place.
func roundTrip(t *testing.T, repo *cairntest.Repo, files []string) {
	t.Helper()
	original := worktree(t, repo.Dir)
	config := repo.Read(".git/config")
	repo.Cairn("init", "--client", "all", "--dry-run")
	sameTree(t, "after a dry run", worktree(t, repo.Dir), original)

	repo.Cairn("init", "--client", "all")
	for i := 0; i < len(files); i += 2 {
		checkEdited(t, files[i], files[i+1], repo.Read(files[i]))
	}
	installed := worktree(t, repo.Dir)
	for path, content := range installed {
		if strings.Contains(content, repo.Dir) || strings.Contains(content, filepath.Dir(cairntest.Binary())) {
			t.Errorf("%s holds a path of this machine", path)
		}
	}
	repo.Cairn("init", "--client", "all")
	repo.Cairn("uninstall", "--dry-run")
	sameTree(t, "after a second run", worktree(t, repo.Dir), installed)

	repo.Commit("Set up")
	clone := &cairntest.Repo{Repo: storetest.Repo{T: t, Dir: t.TempDir(), Env: repo.Env}}
	clone.Git("clone", "--quiet", repo.Dir, ".")
	clone.Cairn("uninstall")
	clone.Commit("Leave")
	if diff := clone.Git("diff", "HEAD~2"); diff != "" {
		t.Errorf("uninstall in a clone left:\n%s", diff)
	}

	repo.Cairn("uninstall")
	sameTree(t, "after uninstall", worktree(t, repo.Dir), original)
	if repo.Read(".git/config") != config {
		t.Errorf("git's config is now:\n%s", repo.Read(".git/config"))
	}
}

func TestUninstallUndoesInit(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String("# 规则\r\n")
	if err != nil {
		t.Fatal(err)
	}
	for name, files := range map[string][]string{
		"nothing there": {},
		"empty files": {
			"AGENTS.md", "", "CLAUDE.md", "\n", ".mcp.json", "", ".codex/config.toml", "", ".gitattributes", "",
			".claude/settings.json", `{"hooks": {"Stop": []}, "permissions": {}}`, ".cursor/hooks.json", "{ }", ".vscode/mcp.json", "// none yet",
		},
		"from Windows": {
			"AGENTS.md", utf16, "CLAUDE.md", "\ufeffRules.\r\nMore", ".codex/config.toml", "\ufeffmodel = 'm'\r\n# last",
			".mcp.json", "\ufeff{\r\n    \"mcpServers\": {\r\n        \"a\": {\"url\": \"http://a\"}\r\n    }\r\n}\r\n",
		},
		"comments and other hooks": {
			".vscode/mcp.json", "{\n\t\"servers\": {\n\t\t\"a\": {}, // see http://a\n\t},\n}\n",
			".cursor/hooks.json", `{"version":1,"hooks":{"stop":[{"command":"a > b || true"}]}}`,
			".codex/config.toml", "[mcp_servers.a]\ncommand = 'a'\n\n# [mcp_servers.cairn]\n[features]\nx = true\n",
			".claude/CLAUDE.md", "Rules.\n", "AGENTS.md", strings.Repeat("A long file.\n", 4000),
		},
		"already set up by hand": {
			".mcp.json", `{"mcpServers": {"cairn": {"command": "cairn", "args": ["serve"]}}}`,
			".codex/config.toml", "[mcp_servers.cairn]\ncommand = 'bin/cairn'\n",
			".claude/settings.json", `{"permissions": {"ask": ["Bash(cairn approve:*)"]}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			roundTrip(t, cairntest.NewRepo(t, files...), files)
		})
	}
}

func TestUninstallKeepsModesAndLinks(t *testing.T) {
	files := []string{"CLAUDE.md", "Rules.\n", "config/mcp.json", "{}\n"}
	repo := cairntest.NewRepo(t, files...)
	for link, target := range map[string]string{"AGENTS.md": "CLAUDE.md", ".mcp.json": "config/mcp.json"} {
		if err := os.Symlink(target, filepath.Join(repo.Dir, link)); err != nil {
			t.Skip("this system makes no symlinks:", err)
		}
	}
	for path, mode := range map[string]fs.FileMode{"CLAUDE.md": 0o666, "config/mcp.json": 0o400} {
		if err := os.Chmod(filepath.Join(repo.Dir, path), mode); err != nil {
			t.Fatal(err)
		}
	}
	repo.Git("add", "--all")
	repo.Git("commit", "--quiet", "--amend", "--no-edit")
	roundTrip(t, repo, files)
}

func TestUninstallUndoesInitOnRealConfigs(t *testing.T) {
	folder := filepath.Join("..", "..", "..", "shared", "data", "agent-files")
	sources, err := os.ReadFile(filepath.Join(folder, "SOURCES.tsv"))
	if err != nil {
		t.Skip("other projects' configs are not beside this checkout")
	}
	for line := range strings.Lines(string(sources)) {
		fields := strings.Split(line, "\t")
		if !strings.HasPrefix(line, "configs/") {
			continue
		}
		t.Run(fields[0], func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(filepath.Join(folder, fields[0]))
			if err != nil {
				t.Fatal(err)
			}
			files := []string{fields[2], string(content)}
			roundTrip(t, cairntest.NewRepo(t, files...), files)
		})
	}
}
