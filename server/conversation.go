package server

import (
	"github.com/mark3labs/mcp-go/mcp"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/conversation"
)

// conversationOf gives a way to find the key of the conversation that makes a call, which is "" if it is not known.
// Codex names the conversation. For other clients, a hook announces each call just before it is made.
func conversationOf(params mcp.CallToolParams) func(*store.Project) string {
	meta := func(name string) (value string) {
		if params.Meta != nil {
			value, _ = params.Meta.AdditionalFields[name].(string)
		}
		return value
	}
	return func(p *store.Project) string {
		id := schemas.ConversationID{Session: meta("sessionId"), Subagent: meta("threadId")}
		if id.Session == "" {
			return conversation.OfCall(p, conversation.CallKey(meta("claudecode/toolUseId"), params.Name, params.RawArguments))
		}
		if id.Subagent == id.Session {
			id = id.Parent()
		}
		return id.Key()
	}
}
