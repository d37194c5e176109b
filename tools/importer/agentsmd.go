package importer

import (
	"path"
	"slices"

	"github.com/cairn/cairn/tools/internal/rulefile"
)

// codexReads is how much of its instructions Codex loads, by default.
const codexReads = 32 << 10

// agentsMD reads AGENTS.md, which applies to the folder that it is in.
type agentsMD struct{}

func (agentsMD) format() string { return "AGENTS.md" }

func (agentsMD) claims(_ *input, file string) bool {
	return isNamed(file, "AGENTS.md") && spelledAsFile(file) || isNamed(file, "AGENTS.override.md")
}

func (agentsMD) read(b *Batch, file string) error {
	if isNamed(file, "AGENTS.override.md") && !b.in.named {
		b.skip(file, personal)
		return nil
	}
	dir := path.Dir(file)
	return b.readRules(file, dir, func(doc *rulefile.Document) use {
		how := use{scope: doc.Globs}
		if path.Base(file) != "AGENTS.md" {
			return how
		}
		how.clients = []string{cursor}
		if !b.in.hasClaudeMD(dir) {
			how.clients = append(how.clients, claude)
		}
		// Codex reads a nested file only when started there, and VS Code only with a setting.
		if dir == "." {
			how.clients = append(how.clients, vscode)
			if !b.in.exists("AGENTS.override.md") {
				how.clients = append(how.clients, codex)
			}
		}
		if slices.Contains(b.in.geminiNames(), "AGENTS.md") {
			how.clients = append(how.clients, gemini)
		}
		return how
	})
}

// personal is why a file of one person's own instructions is not imported unasked.
const personal = "it holds one person's instructions, and records are shared; name the file to import it"

// spelledAsFile tells an instruction file from a page of documentation, such as docs/agents.md.
// At the root, any letter case will do.
func spelledAsFile(file string) bool {
	name := path.Base(file)
	return path.Dir(file) == "." || name == "AGENTS.md" || name == "CLAUDE.md" || name == "GEMINI.md"
}
