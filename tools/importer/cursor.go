package importer

import (
	"path"
	"strings"

	"github.com/cairn/cairn/tools/internal/rulefile"
)

const cursorRulesFolder = ".cursor/rules"

// cursorRules reads .cursor/rules and the older .cursorrules.
type cursorRules struct{}

func (cursorRules) format() string { return "Cursor" }

func (cursorRules) claims(_ *input, file string) bool {
	_, _, found := within(file, cursorRulesFolder)
	return found && hasExt(file, ".mdc", ".md") || isNamed(file, ".cursorrules")
}

func (cursorRules) read(b *Batch, file string) error {
	base, _, found := within(file, cursorRulesFolder)
	if !found {
		return b.readRules(file, path.Dir(file), func(doc *rulefile.Document) use {
			return use{scope: doc.Globs, clients: onlyIf(file == ".cursorrules", cursor)}
		})
	}
	loaders := onlyIf(hasExt(file, ".mdc"), cursor)
	return b.readRules(file, base, func(doc *rulefile.Document) use {
		switch {
		case doc.Always: // Cursor then ignores the globs.
			return use{clients: loaders}
		case len(doc.Globs) > 0:
			return use{scope: atAnyDepth(doc.Globs), clients: loaders}
		default:
			return use{onRequest: true}
		}
	})
}

// atAnyDepth reads *.ts as .gitignore does, which is how people write Cursor's globs.
func atAnyDepth(globs []string) []string {
	wide := make([]string, len(globs))
	for i, glob := range globs {
		wide[i] = glob
		if !strings.ContainsAny(glob, `/\!`) && glob != "**" {
			wide[i] = "**/" + glob
		}
	}
	return wide
}
