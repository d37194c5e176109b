package hook

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/conversation"
)

// taskTool gives the one of Cairn's task tools that a client's name for a tool means, or "".
// The forms are mcp__cairn__brief, mcp_cairn_brief, MCP:brief and brief.
func taskTool(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r == '_' || r == ':' })
	words = slices.DeleteFunc(words, func(word string) bool { return word == "mcp" || word == "cairn" })
	if len(words) == 1 && slices.Contains([]string{"brief", "checkpoint", "handoff"}, words[0]) {
		return words[0]
	}
	return ""
}

// message is what the hook needs of a tool's arguments or result, and the wrappers that clients put around a result.
type message struct {
	TaskID string          `json:"taskId"`
	Title  string          `json:"title"`
	Record json.RawMessage `json:"record"`
	Status string          `json:"status"`

	IsError    bool            `json:"isError"`
	Error      json.RawMessage `json:"error"`
	Structured *message        `json:"structuredContent"`
}

// readMessage takes an object, or a string that holds one. Anything else says nothing.
func readMessage(raw json.RawMessage) (m message) {
	var text string
	if json.Unmarshal(raw, &text) == nil {
		raw = json.RawMessage(text)
	}
	_ = json.Unmarshal(raw, &m)
	if m.Structured != nil && !m.IsError {
		return *m.Structured
	}
	return m
}

func given(raw json.RawMessage) bool {
	return !slices.Contains([]string{"", "null", `""`, "{}", "[]"}, string(raw))
}

// shellVariables hold, in an agent's shell, the id that its client's hooks give the conversation.
var shellVariables = []string{"CLAUDE_CODE_SESSION_ID", "CODEX_THREAD_ID"}

// AfterCommand does for a tool that an agent ran in its shell what the hook does after a call over MCP.
func AfterCommand(ctx context.Context, project *store.Project, tool string, arguments, result json.RawMessage) {
	for _, name := range shellVariables {
		id := os.Getenv(name)
		if id == "" || taskTool(tool) == "" || project.Snapshot().Setup().Project == nil { // Without init, no hook will ask.
			continue
		}
		c := call{event: event{SessionID: id, ToolName: tool, ToolInput: arguments, ToolResponse: result}}
		_ = c.noteTask(ctx, project) // The command has done its work; a failure costs only a reminder.
	}
}

// noteTask records the task of a tool call against the conversation that made it.
func (c call) noteTask(ctx context.Context, project *store.Project) error {
	tool := taskTool(c.ToolName)
	input := readMessage(c.ToolInput)
	result := readMessage(slices.Concat(c.ToolResponse, c.ToolOutput, c.ResultJSON)) // A client sends one of them.
	if c.conversation() == "" || result.IsError || given(result.Error) || given(input.Record) {
		return nil
	}
	// A task that brief offers unasked may be a forgotten one.
	id := input.TaskID
	s := project.Snapshot()
	if tool != "brief" {
		id = cmp.Or(result.TaskID, id)
		if id == "" {
			id = c.impliedTask(s, input.Title)
		}
	}
	id = task.IDOf(s, id)
	if found, _ := s.Task(id); found == nil {
		return nil
	}
	return conversation.Update(ctx, project, c.conversation(), func(visits *conversation.Visits) {
		visit := visits.Touch(id)
		// A subagent has its parent's conversation id, but may have a task of its own.
		visit.Worked = visit.Worked || tool != "brief" && c.SubagentID == ""
		if tool == "checkpoint" && result.Status == "no_change" {
			visit.Confirmed = time.Now()
		}
	})
}

// impliedTask finds the task of a call that named none, for clients that pass on only a result's text.
func (c call) impliedTask(s *store.Snapshot, title string) string {
	if title == "" {
		if resumed := task.Unnamed(s.Facts(), c.Agent); resumed != nil {
			return resumed.ID
		}
		return ""
	}
	if same := task.Titled(s.Facts(), schemas.Active, title); len(same) > 0 {
		return same[0].ID
	}
	return ""
}
