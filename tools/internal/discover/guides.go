package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/mention"
	"github.com/cairn/cairn/schemas/lazy"
)

// This file reads the Markdown files that tell how to work on a project.

var (
	forbids = lazy.Regexp(`(?i)\b(never|not|don't|avoid|instead of|rather than)\b[^.,;:]{0,30}$|\bno $`)
	bans    = lazy.Regexp(`(?i)\b(never|not|don't) (run|use|call)\W*$`)
	// bareCommand matches a line that labels a command for the tests, and has no backticks.
	bareCommand = lazy.Regexp("(?m)^((?i:[-* ]*(?:run )?(?:all |unit )?tests?)[*:]*:[*]* +)([a-z.][^`\r\n]*)")
)

// instructions lists the folder's files for agents.
func (f *folder) instructions() []string {
	files := f.spelt("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", ".github/copilot-instructions.md", "GEMINI.md", ".cursorrules")
	for _, dir := range []string{".claude/rules", ".cursor/rules"} {
		if f.has(dir) {
			for _, name := range f.folder(f.path(dir)).withExtension(".md", ".mdc") {
				files = append(files, dir+"/"+name)
			}
		}
	}
	return files
}

// guides lists the folder's other files that tell how to work on it, or on its tests.
func (f *folder) guides() []string {
	return f.spelt("CONTRIBUTING.md", ".github/CONTRIBUTING.md", "docs/CONTRIBUTING.md", "DEVELOPMENT.md", "DEVELOPING.md",
		"TESTING.md", "tests/AGENTS.md", "tests/CLAUDE.md", "test/AGENTS.md", "test/CLAUDE.md")
}

// spelt gives those of the files that exist, each in the letter case that it has.
func (f *folder) spelt(files ...string) (found []string) {
	for _, file := range files {
		dir, wanted := path.Split(file)
		if dir != "" && !f.has(path.Clean(dir)) {
			continue
		}
		for _, name := range f.folder(f.path(dir)).names {
			if strings.EqualFold(name, wanted) {
				found = append(found, dir+name)
			}
		}
	}
	return found
}

func (f *folder) codeIn(file string) []mention.Code {
	if _, known := f.code[file]; !known {
		text := strings.NewReplacer(" \\\r\n", " ", " \\\n", " ").Replace(f.text(file)) // A command may go on in the next line.
		f.code[file] = mention.CodeIn(bareCommand().ReplaceAllString(text, "$1`$2`"))
	}
	return f.code[file]
}

// namedIn gives the commands that some of the folder's files name.
func (f *folder) namedIn(files []string) (all []command) {
	for _, file := range files {
		for _, code := range f.codeIn(file) {
			if code.MayBeCommand() && !forbids().MatchString(code.Lead) && !strings.ContainsAny(code.Text, "<[|&;$") {
				all = append(all, parse(f.dir, code.Text))
			}
		}
	}
	return all
}

// namedCommands gives all that the folder's instructions and guides name, and then all that CI runs in it.
func (f *folder) namedCommands() []command {
	all := f.namedIn(slices.Concat(f.instructions(), f.guides()))
	return append(all, slices.DeleteFunc(slices.Clone(f.ci()), func(c command) bool { return c.dir != f.dir || strings.Contains(c.line(), "$") })...)
}

// bansTool reports whether the folder's instructions forbid calling a command's tool directly.
func (f *folder) bansTool(c command) bool {
	line := c.line()
	return slices.ContainsFunc(f.instructions(), func(file string) bool {
		return slices.ContainsFunc(f.codeIn(file), func(code mention.Code) bool {
			return strings.HasPrefix(line, " "+code.Text+" ") && strings.Contains(code.Row, "directly") && bans().MatchString(code.Lead)
		})
	})
}
