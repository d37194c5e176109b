package hook

import (
	"cmp"
	"unicode/utf16"

	"github.com/cairn/cairn/schemas"
)

// maxContext is the most that every client puts into a conversation whole, each by its own measure.
const maxContext = 9900

// answer has the fields that any client reads.
type answer struct {
	decision
	Specific specific `json:"hookSpecificOutput,omitzero"`
	Notice   string   `json:"systemMessage,omitempty"`

	CopilotContext string `json:"additionalContext,omitempty"`
	CursorContext  string `json:"additional_context,omitempty"`
	CursorFollowUp string `json:"followup_message,omitempty"`
}

type specific struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext,omitempty"`
	decision
}

// decision "block" asks for one more turn.
type decision struct {
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
}

// commonAnswer is Claude Code's form, which most clients took over. It must name the event that it answers.
func commonAnswer(p *payload, e schemas.Event, said schemas.HookAnswer) answer {
	reply := answer{Notice: said.Notice}
	if said.Context != "" {
		names := map[schemas.Moment]string{schemas.AtStart: "SessionStart", schemas.AtPrompt: "UserPromptSubmit", schemas.AfterTool: "PostToolUse"}
		reply.Specific = specific{Event: cmp.Or(p.Name, names[e.Moment]), Context: said.Context}
	}
	if said.Request != "" {
		reply.decision = decision{Decision: "block", Reason: said.Request}
	}
	return reply
}

func (a adapter) fits(text string) bool {
	if a.length != nil {
		return a.length(text) < maxContext
	}
	return len(utf16.Encode([]rune(text))) < maxContext
}
