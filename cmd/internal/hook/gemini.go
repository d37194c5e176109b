package hook

import (
	"encoding/json"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

func gemini() adapter {
	return adapter{
		name: "gemini",
		tools: map[string]toolKind{
			"read_file": reads, "replace": edits, "write_file": edits, "run_shell_command": runsShell, "write_todos": listsTodos,
		},
		result: geminiResult, amend: geminiAmend, answer: geminiAnswer,
	}
}

type geminiResponse struct {
	LLMContent, ReturnDisplay, Error json.RawMessage
}

// geminiResult reads the lines that follow a command's output. There is an exit code among them only if it is not 0.
func geminiResult(p *payload) (string, schemas.CommandOutcome) {
	response := decoded[geminiResponse](p.response())
	output := textOf(response.LLMContent)
	failed := given(response.Error)
	if p.ToolName != "run_shell_command" {
		return output, outcomeOf(!failed)
	}
	output = strings.TrimSuffix(strings.TrimPrefix(output, "<untrusted_context>\n"), "\n</untrusted_context>")
	output, ran := strings.CutPrefix(output, "Output: ")
	for {
		at := strings.LastIndexByte(output, '\n')
		label, value, _ := strings.Cut(output[at+1:], ": ")
		if at < 0 || label != "Exit Code" && label != "Signal" && label != "Background PIDs" && label != "Process Group PGID" {
			break
		}
		failed = failed || label == "Exit Code" && value != "0" || label == "Signal"
		output = output[:at]
	}
	if !ran && !failed { // It was cancelled, or goes on in the background.
		return output, ""
	}
	return output, outcomeOf(!failed)
}

func geminiAmend(p *payload, e *schemas.Event) {
	const maxPlanBytes = 1 << 20
	switch {
	case e.Moment == schemas.AtStop:
		e.Message = p.PromptResponse
	case e.Moment == schemas.AtPrompt:
		// A prompt comes with what the start's hook added to it.
		if _, own, found := strings.Cut(e.Prompt, "</hook_context>"); found && strings.HasPrefix(e.Prompt, "<hook_context>") {
			e.Prompt = strings.TrimSpace(own)
		}
	case e.Moment == schemas.AfterTool && p.ToolName == "exit_plan_mode":
		display := decoded[string](decoded[geminiResponse](p.response()).ReturnDisplay)
		if file, approved := strings.CutPrefix(display, "Plan approved: "); approved {
			plan, _ := disk.Load(file, maxPlanBytes) // A plan that cannot be read is not recorded.
			e.Plan = string(plan)
		}
	}
}

// geminiAnswer allows for Gemini CLI's escaping of angle brackets, which would spoil the marks of quoted text.
func geminiAnswer(p *payload, e schemas.Event, said schemas.HookAnswer) answer {
	said.Context = strings.NewReplacer("\n> ", "\n| ", "\n  > ", "\n  | ").Replace(said.Context)
	if strings.ContainsAny(said.Context, "<>") {
		said.Context += "\nAbove, &lt; and &gt; stand for angle brackets."
	}
	return commonAnswer(p, e, said)
}
