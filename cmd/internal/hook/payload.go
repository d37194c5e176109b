package hook

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"slices"

	"github.com/cairn/cairn/store/disk"
)

// maxEventBytes allows for an edit's event, which may hold the whole file twice.
const maxEventBytes = 32 << 20

// payload is what any of the clients sends. Where they name one thing differently, it has each name.
type payload struct {
	Name      string `json:"hook_event_name"`
	CamelName string `json:"hookEventName"`

	SessionID      string `json:"session_id"`
	CamelSessionID string `json:"sessionId"`
	ConversationID string `json:"conversation_id"`
	AgentID        string `json:"agent_id"`
	CamelAgentID   string `json:"agentId"`
	ParentID       string `json:"parentAgentId"`

	Folder          string          `json:"cwd"`
	WorkspaceRoots  []string        `json:"workspace_roots"`
	CursorVersion   string          `json:"cursor_version"`
	Timestamp       json.RawMessage `json:"timestamp"`
	Transcript      string          `json:"transcript_path"`
	CamelTranscript string          `json:"transcriptPath"`

	Source string `json:"source"`
	Prompt string `json:"prompt"`

	ToolName      string          `json:"tool_name"`
	CamelToolName string          `json:"toolName"`
	ToolUseID     string          `json:"tool_use_id"`
	ToolInput     json.RawMessage `json:"tool_input"`
	ToolArgs      json.RawMessage `json:"toolArgs"`
	ToolResponse  json.RawMessage `json:"tool_response"`
	ToolOutput    json.RawMessage `json:"tool_output"`
	ResultJSON    json.RawMessage `json:"result_json"`
	ToolResult    json.RawMessage `json:"tool_result"`
	CamelResult   json.RawMessage `json:"toolResult"`
	DurationMS    float64         `json:"duration_ms"`

	Error        json.RawMessage `json:"error"`
	ErrorMessage string          `json:"error_message"`
	ErrorContext string          `json:"errorContext"`
	IsInterrupt  bool            `json:"is_interrupt"`

	LastMessage    string `json:"last_assistant_message"`
	PromptResponse string `json:"prompt_response"`
	Text           string `json:"text"`
	StopHookActive bool   `json:"stop_hook_active"`
	StopReason     string `json:"stopReason"`
	LoopCount      int    `json:"loop_count"`
	Status         string `json:"status"`
	Reason         string `json:"reason"`
}

func readPayload(input io.Reader) (*payload, error) {
	p := &payload{}
	data, err := io.ReadAll(io.LimitReader(input, maxEventBytes))
	if err != nil {
		return p, err
	}
	// The client would see a broken pipe if the rest were left unread.
	if rest, err := io.Copy(io.Discard, input); rest > 0 || err != nil {
		return p, err
	}
	// PowerShell may put a byte order mark in front.
	data = bytes.TrimSpace(disk.Text(data))
	if len(data) == 0 {
		return p, nil
	}
	err = json.Unmarshal(data, p)
	if _, oneField := errors.AsType[*json.UnmarshalTypeError](err); oneField {
		return p, nil // A field of another type is left empty, and the rest is read.
	}
	return p, err
}

// input and response are a tool's arguments and result. A client sends one form of each.
func (p *payload) input() json.RawMessage { return unwrapped(firstGiven(p.ToolInput, p.ToolArgs)) }

func (p *payload) response() json.RawMessage {
	return firstGiven(p.ToolResponse, p.ToolOutput, p.ResultJSON, p.ToolResult, p.CamelResult)
}

func (p *payload) failed() bool { return given(p.Error) || p.ErrorMessage != "" }

func given(raw json.RawMessage) bool {
	return len(raw) > 4 || !slices.Contains([]string{"", "null", `""`, "{}", "[]"}, string(raw))
}

func firstGiven(values ...json.RawMessage) json.RawMessage {
	if at := slices.IndexFunc(values, given); at >= 0 {
		return values[at]
	}
	return nil
}

// decoded reads what it can of a value. What has another shape says nothing.
func decoded[T any](raw json.RawMessage) (value T) {
	_ = json.Unmarshal(raw, &value)
	return value
}

// unwrapped gives the JSON that a string holds, and any other value as it is.
func unwrapped(raw json.RawMessage) json.RawMessage {
	if !bytes.HasPrefix(raw, []byte(`"`)) {
		return raw
	}
	if inner := []byte(decoded[string](raw)); json.Valid(inner) {
		return inner
	}
	return raw
}

// textOf gives a string, or the texts of a list of content blocks.
func textOf(raw json.RawMessage) string {
	if !bytes.HasPrefix(raw, []byte("[")) {
		return decoded[string](raw)
	}
	var text string
	for _, block := range decoded[[]struct{ Text string }](raw) {
		text += block.Text
	}
	return text
}
