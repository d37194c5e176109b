package importer

import (
	"path"
	"slices"

	"github.com/cairn/cairn/tools/internal/rulefile"
)

const claudeRulesFolder = ".claude/rules"

// claudeMD reads CLAUDE.md and what it imports. It applies to the folder that it, or its .claude, is in.
type claudeMD struct{}

func (claudeMD) format() string { return "Claude Code" }

func (claudeMD) claims(_ *input, file string) bool {
	return isNamed(file, "CLAUDE.md") && spelledAsFile(file) || isNamed(file, "CLAUDE.local.md")
}

func (claudeMD) read(b *Batch, file string) error {
	if isNamed(file, "CLAUDE.local.md") && !b.in.named {
		b.skip(file, personal)
		return nil
	}
	dir := path.Dir(file)
	if path.Base(dir) == ".claude" {
		dir = path.Dir(dir)
	}
	return b.readRules(file, dir, func(*rulefile.Document) use { return use{clients: onlyIf(path.Base(file) == "CLAUDE.md", claude)} })
}

// hasClaudeMD reports whether Claude Code finds its own instructions in or above a folder. If so, it leaves AGENTS.md unread.
func (in *input) hasClaudeMD(dir string) bool {
	here := slices.ContainsFunc([]string{"CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"}, func(name string) bool { return in.exists(path.Join(dir, name)) })
	return here || dir != "." && in.hasClaudeMD(path.Dir(dir))
}

// claudeRules reads .claude/rules. A file with no paths always applies.
type claudeRules struct{}

func (claudeRules) format() string { return "Claude Code" }

func (claudeRules) claims(_ *input, file string) bool {
	_, _, found := within(file, claudeRulesFolder)
	return found && hasExt(file, ".md", ".mdc")
}

func (claudeRules) read(b *Batch, file string) error {
	base, _, _ := within(file, claudeRulesFolder)
	return b.readRules(file, base, func(doc *rulefile.Document) use {
		return use{scope: atAnyDepth(doc.Globs), clients: onlyIf(hasExt(file, ".md"), claude)}
	})
}

func onlyIf(loads bool, client string) []string {
	if loads {
		return []string{client}
	}
	return nil
}
