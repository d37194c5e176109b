package importer

import (
	"strings"

	"github.com/cairn/cairn/tools/internal/rulefile"
)

// copilotInstructions reads .github/copilot-instructions.md and .github/instructions.
type copilotInstructions struct{}

func (copilotInstructions) format() string { return "Copilot" }

func (copilotInstructions) claims(_ *input, file string) bool {
	_, rest, _ := within(strings.ToLower(file), ".github")
	return rest == "copilot-instructions.md" || strings.HasPrefix(rest, "instructions/") && hasExt(rest, ".md")
}

func (copilotInstructions) read(b *Batch, file string) error {
	base, rest, _ := within(file, ".github")
	return b.readRules(file, base, func(doc *rulefile.Document) use {
		switch {
		case strings.EqualFold(rest, "copilot-instructions.md"):
			return use{clients: onlyIf(base == ".", vscode)}
		case len(doc.Globs) > 0:
			return use{scope: doc.Globs, clients: onlyIf(base == "." && strings.HasSuffix(file, ".instructions.md"), vscode)}
		default: // applyTo has no default.
			return use{onRequest: true}
		}
	})
}
