package hook

import (
	"strings"

	"github.com/cairn/cairn/schemas"
)

func vscode() adapter {
	return adapter{
		name: "vscode",
		tools: map[string]toolKind{
			"read_file": reads, "create_file": edits, "replace_string_in_file": edits, "multi_replace_string_in_file": edits,
			"insert_edit_into_file": edits, "edit_notebook_file": edits, "editfiles": edits, "apply_patch": edits,
			"run_in_terminal": runsShell, "manage_todo_list": listsTodos,
		},
		result: vscodeResult, answer: vscodeAnswer,
	}
}

func vscodeResult(p *payload) (string, schemas.CommandOutcome) {
	output := textOf(p.response())
	_, code, ended := strings.Cut(output, "Command exited with code ")
	if ended && p.ToolName == "run_in_terminal" {
		return output, outcomeOf(strings.HasPrefix(code, "0"))
	}
	return output, ""
}

// vscodeAnswer also has Copilot CLI's field, since that runs the same hooks and not all its events tell it apart.
func vscodeAnswer(p *payload, e schemas.Event, said schemas.HookAnswer) answer {
	reply := commonAnswer(p, e, said)
	reply.CopilotContext = said.Context
	if said.Request != "" {
		reply.Specific = specific{Event: "Stop", decision: reply.decision}
	}
	return reply
}
