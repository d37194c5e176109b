package setup

import (
	"cmp"
	"os"
	"path/filepath"
)

// configs are the files in which the clients keep their servers and hooks: a project's, or the user's own.
type configs struct {
	user bool // the paths are absolute; a project's are relative to its root

	claudeServer, claudeSettings string
	codexServer, codexHooks      string
	cursorServer, cursorHooks    string
	vscodeServer, copilotServer  string
	githubHooks                  string
	geminiSettings               string
	opencodeServer               string
}

var inProject = configs{
	claudeServer: ".mcp.json", claudeSettings: ".claude/settings.json",
	codexServer: ".codex/config.toml", codexHooks: ".codex/hooks.json",
	cursorServer: ".cursor/mcp.json", cursorHooks: ".cursor/hooks.json",
	vscodeServer: ".vscode/mcp.json", copilotServer: ".mcp.json",
	githubHooks:    ".github/hooks/cairn.json",
	geminiSettings: ".gemini/settings.json",
	opencodeServer: "opencode.json",
}

// userConfigs follows each client's variable for its folder. Settings is the system's folder for programs' settings.
func userConfigs(home, settings string) configs {
	file := func(variable, usual, name string) string {
		path, _ := filepath.Abs(filepath.Join(cmp.Or(os.Getenv(variable), filepath.Join(home, usual)), name)) // It fails only with no working directory.
		return filepath.ToSlash(path)
	}
	return configs{
		user:           true,
		claudeServer:   file("CLAUDE_CONFIG_DIR", "", ".claude.json"),
		claudeSettings: file("CLAUDE_CONFIG_DIR", ".claude", "settings.json"),
		codexServer:    file("CODEX_HOME", ".codex", "config.toml"),
		codexHooks:     file("CODEX_HOME", ".codex", "hooks.json"),
		cursorServer:   filepath.ToSlash(filepath.Join(home, ".cursor/mcp.json")),
		cursorHooks:    filepath.ToSlash(filepath.Join(home, ".cursor/hooks.json")),
		vscodeServer:   filepath.ToSlash(filepath.Join(settings, "Code/User/mcp.json")),
		copilotServer:  file("COPILOT_HOME", ".copilot", "mcp-config.json"),
		githubHooks:    file("COPILOT_HOME", ".copilot", "hooks/cairn.json"),
		geminiSettings: file("GEMINI_CLI_HOME", "", ".gemini/settings.json"),
		opencodeServer: file("XDG_CONFIG_HOME", ".config", "opencode/opencode.json"),
	}
}
