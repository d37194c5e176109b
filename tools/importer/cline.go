package importer

import (
	"path"
	"strings"

	"github.com/cairn/cairn/tools/internal/rulefile"
)

// clineRules reads .clinerules, which is one file or a folder of them, and .cline/rules. A file with no paths always applies.
type clineRules struct{}

func (clineRules) format() string { return "Cline" }

func (clineRules) claims(_ *input, file string) bool {
	_, _, found := inClineFolder(file)
	return found && hasExt(file, ".md", ".txt") || isNamed(file, ".clinerules")
}

func (clineRules) read(b *Batch, file string) error {
	base, rest, found := inClineFolder(file)
	if !found {
		base = path.Dir(file)
	}
	switch top, _, _ := strings.Cut(rest, "/"); top {
	case "workflows", "hooks", "skills":
		b.skip(file, "Cline's %s are not rules", top)
		return nil
	}
	return b.readRules(file, base, func(doc *rulefile.Document) use { return use{scope: atAnyDepth(doc.Globs)} })
}

func inClineFolder(file string) (base, rest string, found bool) {
	base, rest, found = within(file, ".clinerules")
	if found {
		return base, rest, true
	}
	return within(file, ".cline/rules")
}
