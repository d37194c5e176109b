package hook

import (
	"cmp"
	"encoding/json"
	"io"
	"net/url"
	"os"
	"runtime"
	"strings"

	"github.com/cairn/cairn/store/disk"
)

// maxEventBytes is far above any call of Cairn's tools. VS Code also sends other tools' output.
const maxEventBytes = 4 << 20

// moment is when in a conversation a hook runs.
type moment string

const (
	atStart   moment = "start"
	afterTool moment = "tool"
	atStop    moment = "stop"
)

// event is what any of the clients sends. Where they name one thing differently, it has each name.
type event struct {
	Name      string `json:"hook_event_name"`
	CamelName string `json:"hookEventName"`

	SessionID      string `json:"session_id"`
	CamelSessionID string `json:"sessionId"`
	ConversationID string `json:"conversation_id"`
	SubagentID     string `json:"agent_id"`

	Folder         string   `json:"cwd"`
	WorkspaceRoots []string `json:"workspace_roots"`
	CursorVersion  string   `json:"cursor_version"`
	// Of the clients that run Claude Code's hooks, only VS Code sends a time.
	Timestamp json.RawMessage `json:"timestamp"`

	ToolName     string          `json:"tool_name"`
	ToolInput    json.RawMessage `json:"tool_input"`
	ToolResponse json.RawMessage `json:"tool_response"`
	ToolOutput   json.RawMessage `json:"tool_output"`
	ResultJSON   json.RawMessage `json:"result_json"`

	StopHookActive bool   `json:"stop_hook_active"`
	LoopCount      int    `json:"loop_count"`
	Status         string `json:"status"`
}

func readEvent(input io.Reader) (e event, err error) {
	data, err := io.ReadAll(io.LimitReader(input, maxEventBytes))
	if err != nil {
		return e, err
	}
	// The client would see a broken pipe if the rest were left unread.
	if rest, err := io.Copy(io.Discard, input); rest > 0 || err != nil {
		return e, err
	}
	// PowerShell may put a byte order mark in front.
	data = disk.Text(data)
	if len(strings.TrimSpace(string(data))) > 0 {
		err = json.Unmarshal(data, &e)
	}
	return e, err
}

func momentOf(name string) moment {
	switch strings.ToLower(name) {
	case "start", "sessionstart":
		return atStart
	case "tool", "posttooluse", "aftertool", "aftermcpexecution":
		return afterTool
	case "stop", "afteragent":
		return atStop
	default:
		return ""
	}
}

func (e event) conversation() string {
	return cmp.Or(e.ConversationID, e.SessionID, e.CamelSessionID)
}

// host is the client that is running a hook from the config of the named one.
func (e event) host(configured string) string {
	switch {
	case configured != "" && configured != claude:
		return configured
	case e.CursorVersion != "" || os.Getenv("CURSOR_VERSION") != "":
		return cursor
	case configured == claude && e.Timestamp != nil:
		return vscode
	default:
		return configured
	}
}

// folder is where the conversation works.
func (e event) folder() string {
	if e.Folder != "" || len(e.WorkspaceRoots) == 0 {
		return cmp.Or(e.Folder, ".")
	}
	root := e.WorkspaceRoots[0]
	if uri, err := url.Parse(root); err == nil && uri.Scheme == "file" {
		root = uri.Path
	}
	if runtime.GOOS == "windows" && strings.Index(root, ":") == 2 {
		root = root[1:] // Cursor writes /c:/folder.
	}
	return root
}
