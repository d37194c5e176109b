package setup

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/cairn/cairn/cmd/internal/setup/jsonedit"
	"github.com/cairn/cairn/store/managed"
)

// client is an agent client, and all that init may write for it.
type client struct {
	name, title  string
	program      string   // on PATH
	projectSigns []string // relative to the project
	homeSigns    []string // relative to the home folder
	pieces       []piece
	next         string // what the user must still do
	nextForHooks string
}

// Files that more than one place must agree on.
const (
	claudeSettings = ".claude/settings.json"
	cursorHooks    = ".cursor/hooks.json"
	geminiSettings = ".gemini/settings.json"
	vscodeHooks    = ".github/hooks/cairn.json"
)

// The tools whose use a hook must hear of: those that touch files, run commands or keep a plan, and Cairn's own.
const (
	cairnTools  = "mcp__cairn__.*"
	claudeTools = "^(Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|ExitPlanMode|TodoWrite|TaskCreate|TaskUpdate|EnterWorktree|ExitWorktree|" + cairnTools + ")$"
	codexTools  = "^(Bash|apply_patch|update_plan|" + cairnTools + ")$"
	// Gemini CLI's versions differ in how many underscores they put into a tool's name.
	geminiCairnTools = "cairn_+"
	geminiTools      = "^(read_file|replace|write_file|run_shell_command|write_todos|exit_plan_mode)$|" + geminiCairnTools
)

// A hook's timeout, in seconds. Clients wait less at a conversation's end.
const (
	hookTimeout = 10
	endTimeout  = 3
)

// ownerCommands approve, settle or destroy, so Claude Code must ask before an agent runs one.
var ownerCommands = []string{"approve", "reject", "review", "knowledge", "deadends", "import", "ui", "uninstall"}

const (
	plainServer = `{
	"command": "cairn",
	"args": ["serve"]
}`
	// An editor may start the server in the home folder.
	editorServer = `{
	"type": "stdio",
	"command": "cairn",
	"args": ["serve", "--project", "${workspaceFolder}"]
}`
	// Codex gives a server only the variables that it is told to pass on.
	codexServer = `[mcp_servers.cairn]
command = "cairn"
args = ["serve"]
env_vars = ["CAIRN_AGENT", "CAIRN_ORIGIN", "CAIRN_REDIS_URL", "CAIRN_REDIS_READONLY", "CAIRN_REDIS_TIMEOUT"]
`
)

func commonPieces() []piece {
	return []piece{
		{managed.EntryFile, "region", kindInstructions, region{block{managed.Region()}}},
		{managed.AttributesFile, "merge", kindMerge, block{managed.Attributes()}},
	}
}

func clients() []client {
	return []client{claude(), codex(), cursor(), vscode(), gemini()}
}

func claude() client {
	pieces := []piece{
		server(".mcp.json", "mcpServers", plainServer),
		entryImport("CLAUDE.md", "@AGENTS.md"),
		entryImport(".claude/CLAUDE.md", "@../AGENTS.md"),
		permission("allow", "mcp__cairn"),
	}
	for _, command := range ownerCommands {
		pieces = append(pieces, permission("ask", "Bash(cairn "+command+":*)"))
	}
	return client{
		name: "claude", title: "Claude Code", program: "claude",
		projectSigns: []string{".claude", "CLAUDE.md", "CLAUDE.local.md", ".mcp.json"},
		homeSigns:    []string{".claude", ".claude.json"},
		pieces: append(pieces,
			permission("ask", "Bash(cairn --project*)"), // The flag may come before any of them.
			hookGroup(claudeSettings, "claude", "SessionStart", ""),
			hookGroup(claudeSettings, "claude", "SubagentStart", ""),
			hookGroup(claudeSettings, "claude", "UserPromptSubmit", ""),
			hookGroup(claudeSettings, "claude", "PreToolUse", cairnTools),
			hookGroup(claudeSettings, "claude", "PostToolUse", claudeTools),
			hookGroup(claudeSettings, "claude", "PostToolUseFailure", "Bash|PowerShell"),
			hookGroup(claudeSettings, "claude", "Stop", ""),
			hookGroup(claudeSettings, "claude", "StopFailure", ""),
			hookGroup(claudeSettings, "claude", "SessionEnd", ""),
		),
		next:         "trust the folder, and accept the cairn server when it asks.",
		nextForHooks: "Start it in the project's root: it runs no project hooks from a subfolder.",
	}
}

func codex() client {
	const hooks = ".codex/hooks.json"
	return client{
		name: "codex", title: "Codex", program: "codex",
		projectSigns: []string{".codex"},
		homeSigns:    []string{".codex"},
		pieces: []piece{
			{".codex/config.toml", "server", kindServer, tomlServer{block{managed.Hashed(codexServer)}}},
			hookGroup(hooks, "codex", "SessionStart", ""),
			hookGroup(hooks, "codex", "SubagentStart", ""),
			hookGroup(hooks, "codex", "UserPromptSubmit", ""),
			hookGroup(hooks, "codex", "PostToolUse", codexTools),
			hookGroup(hooks, "codex", "Stop", ""),
			hookGroup(hooks, "codex", "SessionEnd", ""),
		},
		next:         "trust the project when it asks; until then it ignores .codex.",
		nextForHooks: "Then trust Cairn's hooks under /hooks.",
	}
}

func cursor() client {
	return client{
		name: "cursor", title: "Cursor", program: "cursor",
		projectSigns: []string{".cursor", ".cursorrules"},
		homeSigns:    []string{".cursor"},
		pieces: []piece{
			server(".cursor/mcp.json", "mcpServers", editorServer),
			{cursorHooks, "version", kindHooks, hooksVersion{jsonValue{jsonedit.Slot{Key: "version"}, "1"}}},
			hookCommand(cursorHooks, "cursor", "sessionStart"),
			hookCommand(cursorHooks, "cursor", "beforeSubmitPrompt"),
			hookCommand(cursorHooks, "cursor", "postToolUse"),
			hookCommand(cursorHooks, "cursor", "postToolUseFailure"),
			hookCommand(cursorHooks, "cursor", "afterMCPExecution"),
			hookCommand(cursorHooks, "cursor", "afterAgentResponse"),
			hookCommand(cursorHooks, "cursor", "preCompact"),
			hookCommand(cursorHooks, "cursor", "stop"),
			hookCommand(cursorHooks, "cursor", "sessionEnd"),
		},
		next: "turn on the cairn server in its MCP settings, and open a new chat.",
	}
}

func vscode() client {
	return client{
		name: "vscode", title: "VS Code", program: "code",
		projectSigns: []string{".vscode", ".github/copilot-instructions.md", ".github/instructions"},
		homeSigns:    []string{".vscode"},
		pieces: []piece{
			server(".vscode/mcp.json", "servers", editorServer),
			hookCommand(vscodeHooks, "vscode", "SessionStart"),
			hookCommand(vscodeHooks, "vscode", "SubagentStart"),
			hookCommand(vscodeHooks, "vscode", "UserPromptSubmit"),
			hookCommand(vscodeHooks, "vscode", "PostToolUse"),
			hookCommand(vscodeHooks, "vscode", "PreCompact"),
			hookCommand(vscodeHooks, "vscode", "Stop"),
		},
		next: `run "MCP: List Servers", start cairn, and trust it.`,
	}
}

func gemini() client {
	return client{
		name: "gemini", title: "Gemini CLI", program: "gemini",
		projectSigns: []string{".gemini", "GEMINI.md"},
		homeSigns:    []string{".gemini"},
		pieces: []piece{
			server(geminiSettings, "mcpServers", plainServer),
			entryImport("GEMINI.md", "@./AGENTS.md"),
			hookGroup(geminiSettings, "gemini", "SessionStart", ""),
			hookGroup(geminiSettings, "gemini", "BeforeAgent", ""),
			hookGroup(geminiSettings, "gemini", "BeforeTool", geminiCairnTools),
			hookGroup(geminiSettings, "gemini", "AfterTool", geminiTools),
			hookGroup(geminiSettings, "gemini", "AfterAgent", ""),
			hookGroup(geminiSettings, "gemini", "SessionEnd", ""),
		},
		next: "trust the folder; /mcp then lists cairn.",
	}
}

func server(file, table, value string) piece {
	return piece{file, "server", kindServer, jsonValue{jsonedit.Slot{In: []string{table}, Key: "cairn"}, value}}
}

func entryImport(file, line string) piece {
	return piece{file, "import", kindImport, block{managed.Markdown(line + "\n")}}
}

func permission(list, rule string) piece {
	value := strconv.Quote(rule)
	slot := jsonedit.Slot{In: []string{"permissions", list}, Match: func(found string) bool { return found == value }}
	return piece{claudeSettings, list + " " + rule, kindPermissions, jsonValue{slot, value}}
}

// hookCommand is a hook that stands directly in its event's list.
// Its command is the same in every shell and must stay as it is, since Codex trusts a hook by its hash.
func hookCommand(file, client, event string) piece {
	timeout := hookTimeout
	if strings.EqualFold(event, "SessionEnd") {
		timeout = endTimeout
	}
	if client == "gemini" {
		timeout *= 1000 // It counts milliseconds.
	}
	value := fmt.Sprintf("{\n\t\"type\": \"command\",\n\t\"command\": \"cairn hook --client %s\",\n\t\"timeout\": %d\n}", client, timeout)
	slot := jsonedit.Slot{In: []string{"hooks", event}, Match: func(found string) bool { return strings.Contains(found, "cairn hook") }}
	earlier := fmt.Sprintf(`{"type": "command", "command": "cairn hook --client %s"}`, client)
	return piece{file, event, kindHooks, flatHook{jsonValue{slot, value}, earlier}}
}

// hookGroup is a hook in a group of its own, which may be limited to some tools.
func hookGroup(file, client, event, matcher string) piece {
	hook := hookCommand(file, client, event)
	command := hook.content.(flatHook)
	if matcher != "" {
		matcher = "\t\"matcher\": " + strconv.Quote(matcher) + ",\n"
	}
	nested := strings.ReplaceAll(command.value, "\n", "\n\t\t")
	hook.content = jsonValue{command.slot, "{\n" + matcher + "\t\"hooks\": [\n\t\t" + nested + "\n\t]\n}"}
	return hook
}

// allPieces lists everything that init can write, in the order in which it does.
func allPieces() []piece {
	pieces := commonPieces()
	for _, c := range clients() {
		pieces = append(pieces, c.pieces...)
	}
	return pieces
}

// CursorHasHook reports whether the project's Cursor config runs Cairn's hook at one of Cursor's events.
func CursorHasHook(root, event string) bool {
	file, err := managed.Open(root, cursorHooks)
	if err != nil {
		return false
	}
	found, _ := hookCommand(cursorHooks, "cursor", event).read(file.Text)
	return found != ""
}
