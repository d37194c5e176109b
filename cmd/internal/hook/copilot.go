package hook

import (
	"cmp"
	"os"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// copilot reads both forms of Copilot CLI's events: its own, and the one that it gives to hooks in Claude Code's form.
func copilot() adapter {
	return adapter{
		name: "copilot",
		tools: map[string]toolKind{
			"view": reads, "read": reads, "edit": edits, "create": edits, "write": edits, "apply_patch": edits,
			"bash": runsShell, "powershell": runsShell, "exit_plan_mode": plans,
		},
		result: copilotResult, amend: copilotAmend, answer: copilotAnswer,
	}
}

// isCopilot knows Copilot CLI when it runs the hooks of Claude Code or VS Code.
func isCopilot(p *payload) bool {
	return p.ToolResult != nil || p.CamelToolName != "" || p.Timestamp != nil && os.Getenv("COPILOT_CLI") != ""
}

// copilotMoment tells an event by its fields, since Copilot's own form has no name.
func copilotMoment(p *payload) schemas.Moment {
	switch {
	case p.CamelToolName != "" && (p.CamelResult != nil || p.failed()):
		return schemas.AfterTool
	case p.CamelToolName != "":
		return schemas.BeforeTool
	case p.ErrorContext != "":
		return schemas.AtError
	case p.StopReason != "":
		return schemas.AtStop
	case p.Prompt != "":
		return schemas.AtPrompt
	case p.Reason != "":
		return schemas.AtEnd
	case p.Source != "" || p.CamelAgentID != "":
		return schemas.AtStart
	default:
		return ""
	}
}

func copilotResult(p *payload) (string, schemas.CommandOutcome) {
	if p.failed() {
		return decoded[string](p.Error), schemas.CommandFailed
	}
	result := decoded[struct {
		TextResultForLLM string
		SnakeText        string `json:"text_result_for_llm"`
	}](p.response())
	output := cmp.Or(result.TextResultForLLM, result.SnakeText)
	at := strings.LastIndex(output, "<shellId: ")
	if at < 0 || cmp.Or(p.ToolName, p.CamelToolName) == "view" || p.ToolName == "Read" {
		return output, ""
	}
	_, code, ended := strings.Cut(output[at:], "completed with exit code ")
	if !ended {
		return output[:at], ""
	}
	return output[:at], outcomeOf(strings.HasPrefix(code, "0>"))
}

func copilotAmend(p *payload, e *schemas.Event) {
	switch e.Moment {
	case schemas.AtError:
		e.Cause = cmp.Or(decoded[struct{ Message string }](p.Error).Message, e.Cause)
	case schemas.AtStop:
		type line struct {
			Type string
			Data struct{ Content string }
		}
		for entry := range lastEntries[line](cmp.Or(p.Transcript, p.CamelTranscript), "assistant.message") {
			if entry.Type == "assistant.message" && entry.Data.Content != "" {
				e.Message = entry.Data.Content
				break
			}
		}
	default:
	}
}

func copilotAnswer(p *payload, e schemas.Event, said schemas.HookAnswer) answer {
	return answer{decision: commonAnswer(p, e, said).decision, CopilotContext: said.Context}
}
