package hook

import (
	"strings"

	"github.com/cairn/cairn/schemas"
)

func codex() adapter {
	return adapter{
		name:   "codex",
		tools:  map[string]toolKind{"apply_patch": edits, "update_plan": listsTodos},
		result: codexResult, amend: codexShell, answer: commonAnswer,
		length: func(text string) int { return len(text) },
	}
}

func codexResult(p *payload) (string, schemas.CommandOutcome) {
	output := textOf(p.response())
	if code, found := strings.CutPrefix(output, "Exit code: "); found {
		return output, outcomeOf(strings.HasPrefix(code, "0"))
	}
	return output, ""
}

// codexShell reads a command. Its event has neither its exit code nor its folder, but the transcript has both.
func codexShell(p *payload, e *schemas.Event) {
	if e.Moment != schemas.AfterTool || p.ToolName != "Bash" {
		return
	}
	type command struct {
		ID       string
		Folder   string `json:"cwd"`
		ExitCode *int   `json:"exit_code"`
	}
	var outcome schemas.CommandOutcome
	folder := e.Folder
	for entry := range lastEntries[struct{ Payload struct{ Item command } }](p.Transcript, p.ToolUseID) {
		if ran := entry.Payload.Item; ran.ID == p.ToolUseID && ran.ExitCode != nil {
			outcome = outcomeOf(*ran.ExitCode == 0)
			folder = within(folder, localPath(ran.Folder))
			break
		}
	}
	e.Output = textOf(p.response())
	readShell(e, decoded[toolInput](p.input()).Command, folder, outcome)
}
