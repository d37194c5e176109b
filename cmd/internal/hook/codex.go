package hook

import (
	"strings"

	"github.com/cairn/cairn/schemas"
)

func codex() adapter {
	return adapter{
		name:   "codex",
		tools:  map[string]toolKind{"bash": runsShell, "apply_patch": edits, "update_plan": listsTodos},
		result: codexResult, answer: commonAnswer,
		length: func(text string) int { return len(text) },
	}
}

func codexResult(p *payload) (string, schemas.CommandOutcome) {
	output := textOf(p.response())
	if code, found := strings.CutPrefix(output, "Exit code: "); found && p.ToolName != "Bash" {
		return output, outcomeOf(strings.HasPrefix(code, "0"))
	}
	return output, ""
}
