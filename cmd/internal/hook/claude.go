package hook

import (
	"cmp"

	"github.com/cairn/cairn/schemas"
)

func claude() adapter {
	return adapter{
		name: "claude",
		tools: map[string]toolKind{
			"read": reads, "edit": edits, "multiedit": edits, "write": edits, "notebookedit": edits,
			"bash": runsShell, "powershell": runsShell, "exitplanmode": plans, "todowrite": listsTodos,
		},
		result: claudeResult, amend: claudeTasks, answer: commonAnswer,
	}
}

func claudeResult(p *payload) (string, schemas.CommandOutcome) {
	response := decoded[struct {
		Stdout, Stderr, BackgroundTaskID string
		Interrupted                      bool
		// It reports some exit codes, such as grep's 1, as a success with an interpretation.
		ReturnCodeInterpretation string
		File                     struct{ Content string }
	}](p.response())
	output := cmp.Or(response.File.Content, response.Stdout, textOf(p.response()))
	if response.Stderr != "" {
		output += "\n" + response.Stderr
	}
	switch {
	case p.IsInterrupt || response.Interrupted || response.BackgroundTaskID != "" || response.ReturnCodeInterpretation != "":
		return output, ""
	case p.failed():
		return decoded[string](p.Error), schemas.CommandFailed
	default:
		return output, schemas.CommandSucceeded
	}
}

// claudeTasks reads the to-do list that is kept one entry at a time.
func claudeTasks(p *payload, e *schemas.Event) {
	if e.Moment != schemas.AfterTool || p.failed() || p.ToolName != "TaskCreate" && p.ToolName != "TaskUpdate" {
		return
	}
	in := decoded[struct{ TaskID, Subject, Status string }](p.input())
	created := decoded[struct{ Task struct{ ID string } }](p.response()).Task
	if id := cmp.Or(in.TaskID, created.ID); id != "" {
		e.Todos = []schemas.Todo{{ID: id, Text: in.Subject, Status: in.Status}}
	}
}
