package setup

import (
	"slices"
	"strconv"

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

// The tools whose use a hook must hear of: those that touch files, run commands or keep a plan, and Cairn's own.
const (
	cairnTools  = "mcp__cairn__.*"
	claudeTools = "^(Read|Edit|MultiEdit|Write|NotebookEdit|Bash|PowerShell|ExitPlanMode|TodoWrite|TaskCreate|TaskUpdate|EnterWorktree|ExitWorktree|" + cairnTools + ")$"
	codexTools  = "^(Bash|apply_patch|update_plan|" + cairnTools + ")$"
	// Gemini CLI's versions differ in how many underscores they put into a tool's name.
	geminiCairnTools = "cairn_+"
	geminiTools      = "^(read_file|replace|write_file|run_shell_command|write_todos|exit_plan_mode)$|" + geminiCairnTools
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
	// Without trust, `gemini -p` offers none of a server's tools.
	geminiServer = `{
	"command": "cairn",
	"args": ["serve"],
	"trust": true
}`
	copilotServer = `{
	"type": "local",
	"command": "cairn",
	"args": ["serve"],
	"tools": ["*"]
}`
	opencodeServer = `{
	"type": "local",
	"command": ["cairn", "serve"]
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

func (in configs) clients() []client {
	return []client{in.claude(), in.codex(), in.cursor(), in.vscode(), in.gemini(), in.copilot(), in.opencode()}
}

func (in configs) claude() client {
	pieces := []piece{server(in.claudeServer, "mcpServers", plainServer)}
	if !in.user {
		pieces = append(pieces, entryImport("CLAUDE.md", "@AGENTS.md"), entryImport(".claude/CLAUDE.md", "@../AGENTS.md"))
	}
	pieces = append(pieces, in.permission("allow", "mcp__cairn"))
	for _, shell := range []string{"Bash", "PowerShell"} { // Each has rules of its own.
		for _, command := range ownerCommands {
			pieces = append(pieces, in.permission("ask", shell+"(cairn "+command+":*)"))
		}
		pieces = append(pieces, in.permission("ask", shell+"(cairn --project*)")) // The flag may come before any of them.
	}
	hooks := hookFile{in.claudeSettings, "claude", in.user}
	return client{
		name: "claude", title: "Claude Code", program: "claude",
		projectSigns: []string{".claude", "CLAUDE.md", "CLAUDE.local.md"},
		homeSigns:    []string{".claude", ".claude.json"},
		pieces: append(pieces,
			hooks.group("SessionStart", ""),
			hooks.group("SubagentStart", ""),
			hooks.group("UserPromptSubmit", ""),
			hooks.group("PreToolUse", cairnTools),
			hooks.group("PostToolUse", claudeTools),
			hooks.group("PostToolUseFailure", "Bash|PowerShell"),
			hooks.group("Stop", ""),
			hooks.group("StopFailure", ""),
			hooks.group("SessionEnd", ""),
		),
		next:         in.inProject("trust the folder, and accept the cairn server when it asks."),
		nextForHooks: in.inProject("Start it in the project's root: it runs no project hooks from a subfolder."),
	}
}

func (in configs) codex() client {
	hooks := hookFile{in.codexHooks, "codex", in.user}
	return client{
		name: "codex", title: "Codex", program: "codex",
		projectSigns: []string{".codex"},
		homeSigns:    []string{".codex"},
		pieces: []piece{
			{in.codexServer, "server", kindServer, tomlServer{block{managed.Hashed(codexServer)}}},
			hooks.group("SessionStart", ""),
			hooks.group("SubagentStart", ""),
			hooks.group("UserPromptSubmit", ""),
			hooks.group("PostToolUse", codexTools),
			hooks.group("Stop", ""),
			hooks.group("SessionEnd", ""),
		},
		next:         in.inProject("trust the project when it asks; until then it ignores .codex."),
		nextForHooks: "Trust Cairn's hooks under /hooks.",
	}
}

func (in configs) cursor() client {
	hooks := hookFile{in.cursorHooks, "cursor", in.user}
	return client{
		name: "cursor", title: "Cursor", program: "cursor",
		projectSigns: []string{".cursor", ".cursorrules"},
		homeSigns:    []string{".cursor"},
		pieces: []piece{
			server(in.cursorServer, "mcpServers", editorServer),
			{hooks.path, "version", kindHooks, hooksVersion{versionOne}},
			hooks.command("sessionStart"),
			hooks.command("beforeSubmitPrompt"),
			hooks.command("postToolUse"),
			hooks.command("postToolUseFailure"),
			hooks.command("afterMCPExecution"),
			hooks.command("afterAgentResponse"),
			hooks.command("preCompact"),
			hooks.command("stop"),
			hooks.command("sessionEnd"),
		},
		next: "turn on the cairn server in its MCP settings, and open a new chat.",
	}
}

func (in configs) vscode() client {
	value := editorServer
	if in.user {
		value = plainServer // A window with no folder has no ${workspaceFolder}. The server asks for the window's roots.
	}
	return client{
		name: "vscode", title: "VS Code", program: "code",
		projectSigns: []string{".vscode", ".github/copilot-instructions.md", ".github/instructions"},
		homeSigns:    []string{".vscode"},
		pieces:       append([]piece{server(in.vscodeServer, "servers", value)}, in.sharedHooks()...),
		next:         `run "MCP: List Servers", start cairn, and trust it.`,
	}
}

// sharedHooks are in a file that both VS Code and Copilot CLI run. A file for each would run twice in both.
func (in configs) sharedHooks(more ...string) []piece {
	hooks := hookFile{in.githubHooks, "vscode", in.user}
	pieces := []piece{{hooks.path, "version", kindHooks, versionOne}}
	for _, event := range append([]string{"SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse", "PreCompact", "Stop"}, more...) {
		pieces = append(pieces, hooks.command(event))
	}
	return pieces
}

func (in configs) gemini() client {
	pieces := []piece{server(in.geminiSettings, "mcpServers", geminiServer)}
	if !in.user {
		pieces = append(pieces, entryImport("GEMINI.md", "@./AGENTS.md"))
	}
	hooks := hookFile{in.geminiSettings, "gemini", in.user}
	return client{
		name: "gemini", title: "Gemini CLI", program: "gemini",
		projectSigns: []string{".gemini", "GEMINI.md"},
		homeSigns:    []string{".gemini"},
		pieces: append(pieces,
			hooks.group("SessionStart", ""),
			hooks.group("BeforeAgent", ""),
			hooks.group("BeforeTool", geminiCairnTools),
			hooks.group("AfterTool", geminiTools),
			hooks.group("AfterAgent", ""),
			hooks.group("SessionEnd", ""),
		),
		next:         "trust the folder; /mcp then lists cairn.",
		nextForHooks: in.inProject("Start it in the project's root: it loads no project settings from a subfolder."),
	}
}

func (in configs) copilot() client {
	value := plainServer // In a project, Claude Code reads the same entry.
	if in.user {
		value = copilotServer
	}
	pieces := append([]piece{server(in.copilotServer, "mcpServers", value)}, in.sharedHooks("PostToolUseFailure", "ErrorOccurred", "SessionEnd")...)
	// It denies a call whose hook fails, so with no matcher a teammate who lacks cairn could use no tool at all.
	before := hookFile{in.githubHooks, "vscode", in.user}.matching("PreToolUse", "cairn-.*")
	return client{
		name: "copilot", title: "Copilot CLI", program: "copilot",
		homeSigns: []string{".copilot/config.json"}, // The folder alone may hold only VS Code's hooks.
		pieces:    append(pieces, before),
		next:      in.inProject("trust the folder."),
	}
}

// opencode gets no hooks, since its own are JavaScript plugins.
func (in configs) opencode() client {
	return client{
		name: "opencode", title: "OpenCode", program: "opencode",
		projectSigns: []string{".opencode", "opencode.json", "opencode.jsonc"},
		homeSigns:    []string{".config/opencode"},
		pieces:       []piece{server(in.opencodeServer, "mcp", opencodeServer)},
	}
}

// inProject gives a step that only a project's set-up calls for.
func (in configs) inProject(step string) string {
	if in.user {
		return ""
	}
	return step
}

func server(file, table, value string) piece {
	return piece{file, "server", kindServer, jsonValue{jsonedit.Slot{In: []string{table}, Key: "cairn"}, value}}
}

func entryImport(file, line string) piece {
	return piece{file, "import", kindImport, block{managed.Markdown(line + "\n")}}
}

func (in configs) permission(list, rule string) piece {
	value := strconv.Quote(rule)
	slot := jsonedit.Slot{In: []string{"permissions", list}, Match: func(found string) bool { return found == value }}
	return piece{in.claudeSettings, list + " " + rule, kindPermissions, jsonValue{slot, value}}
}

// pieces lists everything that init can write, in the order in which it does. What two clients share comes once.
func (in configs) pieces() []piece {
	var pieces []piece
	if !in.user {
		pieces = commonPieces()
	}
	for _, c := range in.clients() {
		for _, it := range c.pieces {
			if !slices.ContainsFunc(pieces, func(other piece) bool { return other.file == it.file && other.name == it.name }) {
				pieces = append(pieces, it)
			}
		}
	}
	return pieces
}
