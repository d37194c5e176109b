package setup

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/cmd/internal/setup/jsonedit"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/managed"
)

// ruleFiles are signs that `cairn import` has something to read.
var ruleFiles = []string{
	"AGENTS.md", "CLAUDE.md", ".claude/rules", ".cursor/rules", ".cursorrules", ".github/copilot-instructions.md", ".github/instructions",
	".windsurfrules", ".clinerules", ".cline/rules", ".serena/memories", "memory-bank", ".beads/issues.jsonl", "backlog/tasks", "docs/adr", "doc/adr", "docs/decisions",
}

// findings are what a project has that calls for a further step.
type findings struct{ rules, proposals, noTests, git bool }

// advise lists what only the user can do.
func (p *plan) advise(chosen []client, options InitOptions, found findings) {
	add := func(step string) { p.report.Next = append(p.report.Next, strings.TrimSpace(step)) }
	if !onPath("cairn") {
		add("Put cairn on PATH: the configs start it by that name.")
	}
	for _, c := range chosen {
		if options.NoHooks {
			c.nextForHooks = ""
		}
		if steps := plain.Joined(" ", c.next, c.nextForHooks); steps != "" {
			add(c.title + ": " + steps)
		}
	}
	if len(chosen) > 0 && !options.NoHooks {
		p.report.Notes = append(p.report.Notes, trailsNote(found.git))
	}
	if len(chosen) == 0 && len(options.Clients) == 0 {
		add("No agent client was found. Name yours: `" + p.initCommand() + " --client " + strings.Join(ClientNames()[:len(inProject.clients())], "|") + "`.")
	}
	if count := p.report.DeadReferences; count > 0 {
		add("The instruction files have " + plain.Counted(count, "reference") + " to a path or a script that is gone. `cairn doctor` lists them.")
	}
	if found.noTests {
		add(`No test command was found. To add yours: mkdir -p .cairn/contract && printf -- '---\nkind: check\nrun: [make, test]\n---\nThe tests pass.\n' > .cairn/contract/test.md`)
	}
	if found.rules && !options.Offers {
		add("To bring in the rules, notes and tasks that the project already has, run `cairn import`.")
	}
	if found.proposals && !options.Offers {
		add("Run `cairn review`: nothing that was proposed is in force until you approve it.")
	}
	if found.git && !p.configs.user && slices.ContainsFunc(p.report.Changes, func(change Change) bool { return change.Path != gitConfig }) {
		add("Commit these files. In each other clone, `cairn init` defines the merge driver.")
	}
}

// initCommand is the command that makes this plan again.
func (p *plan) initCommand() string {
	if p.configs.user {
		return "cairn init --user"
	}
	return "cairn init"
}

// trailsNote says what the hooks record, and where.
func trailsNote(inGit bool) string {
	folder := "git's folder (cairn/trails)"
	if !inGit {
		folder = ".cairn/local/trails"
	}
	return "Hooks keep each conversation's prompts, plan, file names, commands and last message, with secrets redacted, in " +
		folder + " for 14 days. `cairn trails off` stops that."
}

// noteObstacles names the user's own settings that keep a client from using what init wrote.
func (p *plan) noteObstacles(c client, noHooks bool) {
	switch c.name {
	case "claude":
		if !noHooks && p.setting(p.configs.claudeSettings, jsonedit.Slot{Key: "disableAllHooks"}) == "true" {
			p.report.note(p.configs.claudeSettings, "it sets disableAllHooks, so Claude Code runs none of Cairn's")
		}
	case "codex":
		if !p.configs.user && anyExists(p.root, "AGENTS.override.md") {
			p.report.note("AGENTS.override.md", "Codex reads it in place of AGENTS.md, and so misses Cairn's instructions")
		}
	case "gemini":
		if !p.configs.user && !p.geminiReads("GEMINI.md") && !p.geminiReads(managed.EntryFile) {
			p.report.note(p.configs.geminiSettings, "add AGENTS.md to its context.fileName, or Gemini CLI misses Cairn's instructions")
		}
	}
}

func (p *plan) noteEntryName() {
	if p.entry != managed.EntryFile {
		p.report.note(p.entry, "where letter case counts, as on Linux, clients look for AGENTS.md and miss it. Rename it with `git mv`")
	}
}

// noteIgnored names the written files that other clones will not get.
func (p *plan) noteIgnored(repo *store.Repo) {
	if p.report.DryRun {
		return
	}
	var written []string
	for _, change := range p.report.Changes {
		if change.Path != gitConfig {
			written = append(written, change.Path)
		}
	}
	for _, path := range repo.Ignored(written) {
		p.report.note(path, "git ignores it, so other clones will not get it")
	}
}
