package hook

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/conversation"
	"github.com/cairn/cairn/tools"
)

// cairnTool gives the one of Cairn's tools that a client's name for a tool means, or "".
// The forms are mcp__cairn__brief, mcp_cairn_brief, cairn-brief, MCP:brief and brief.
func cairnTool(name string) string {
	words := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune("_:-/", r) })
	words = slices.DeleteFunc(words, func(word string) bool { return word == "mcp" || word == "cairn" })
	name = strings.Join(words, "_")
	if slices.ContainsFunc(tools.All(), func(tool tools.Tool) bool { return tool.Name == name }) {
		return name
	}
	return ""
}

// message is what the hook needs of a tool's arguments or result, and the wrappers that clients put around a result.
type message struct {
	TaskID, Title, ID, Status string
	Record                    json.RawMessage

	Rules, Knowledge, Deadends, Results []struct{ ID string }

	IsError    bool
	Error      json.RawMessage
	Structured *message `json:"structuredContent"`
}

func (a adapter) call(p *payload, tool string) *schemas.ToolCall {
	text, outcome := a.result(p)
	result := p.response()
	if json.Valid([]byte(text)) {
		result = json.RawMessage(text)
	}
	call := readCall(tool, p.input(), unwrapped(result), text)
	call.Failed = call.Failed || p.failed() || outcome == schemas.CommandFailed
	id := p.ToolUseID
	if a.name != "claude" { // Only Claude Code sends the server that id too.
		id = ""
	}
	call.Key = conversation.CallKey(id, tool, p.input())
	return call
}

// readCall takes a result as JSON, or as the text that some clients pass on in its place.
func readCall(tool string, arguments, structured json.RawMessage, text string) *schemas.ToolCall {
	in := decoded[message](arguments)
	out := decoded[message](structured)
	if out.Structured != nil && !out.IsError {
		out = *out.Structured
	}
	call := &schemas.ToolCall{
		Tool: tool, TaskID: in.TaskID, Title: in.Title, ResultTaskID: out.TaskID, Recalled: in.ID,
		Failed: out.IsError || given(out.Error) || given(in.Record), Unchanged: out.Status == "no_change",
	}
	for _, entry := range slices.Concat(out.Rules, out.Knowledge, out.Deadends, out.Results) {
		call.Shown = append(call.Shown, entry.ID)
	}
	if tool == "learn" || tool == "deadend" { // The agent knows what it has just written.
		call.Shown = append(call.Shown, out.ID)
	}
	for line := range strings.Lines(text) {
		entry, listed := strings.CutPrefix(line, "- ")
		if id, _, found := strings.Cut(entry, " ("); listed && found {
			call.Shown = append(call.Shown, id)
		}
	}
	return call
}
