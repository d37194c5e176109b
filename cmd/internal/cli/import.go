package cli

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/tools/importer"
)

func init() { register((*app).importCommand) }

const importHelp = `Read the rules and memories that other tools keep: in the project, or in the folders and files named.

  Rules     AGENTS.md, CLAUDE.md, GEMINI.md, .claude/rules, .cursor/rules, .cursorrules,
            .clinerules, .windsurfrules, Copilot's instructions, CodeStable's attention.md,
            any Markdown file that you name
  Notes     Serena's memories, a memory bank, any folder of Markdown that you name
  Decisions records in a folder such as docs/adr or docs/decisions
  Tasks     beads' issues.jsonl, Backlog.md's tasks
  Stores    fluffy-context, frontend-project-context, server-memory's JSONL, engram's export
  Cairn     the output of ` + "`cairn export`" + `, named as FILE, or as - for standard input

A file that git ignores is read only if you name it.
Other tools' rules arrive as proposals. A second run adds no duplicate, and replaces
nothing that was edited, approved or rejected. It exits with 1 if some input could not be used.`

func (a *app) importCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use: "import [DIR|FILE]...", Short: "Bring in other tools' rules and memories, or an export", Long: importHelp,
		GroupID: groupSetup, Args: cobra.ArbitraryArgs,
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "report, and write nothing")
	return a.reports(command, func(c call) (output, error) {
		batch, err := readImport(c.Project, c.args)
		if err != nil {
			return output{}, err
		}
		report, err := batch.Save(c.ctx, c.Project, dryRun)
		faulty := slices.ContainsFunc(report.Skipped, func(left schemas.LeftOut) bool { return left.Fault })
		return output{report, importText(report), holdIf(faulty)}, err
	})
}

func readImport(project *store.Project, targets []string) (importer.Batches, error) {
	switch {
	case len(targets) == 0:
		return importer.Read(project.Snapshot(), project.Root)
	case !slices.Contains(targets, "-"):
		return importer.Read(project.Snapshot(), targets...)
	case len(targets) > 1:
		return nil, schemas.BadInput("-", "standard input cannot be read together with files", "import it by itself")
	}
	data, err := disk.ReadOpen(os.Stdin, 0, importer.MaxInputBytes)
	if err != nil {
		return nil, fmt.Errorf("standard input: %w", err)
	}
	return importer.ReadExport(project.Snapshot(), disk.Text(data))
}

func importText(report schemas.ImportReport) string {
	var text strings.Builder
	byFile := map[string][]schemas.ImportedRecord{}
	proposed, deprecated := 0, 0
	var files, kept, inForce []string
	for _, record := range report.Records {
		if byFile[record.From] == nil {
			files = append(files, record.From)
		}
		byFile[record.From] = append(byFile[record.From], record)
		switch {
		case record.Outcome == schemas.ImportKept:
			kept = append(kept, record.ID)
		case record.Status == string(schemas.Proposed) && record.Outcome != schemas.ImportWithdrawn:
			proposed++
		case record.Status == string(schemas.Deprecated) && record.Outcome == schemas.ImportCreated:
			deprecated++
		case record.Status == string(schemas.Approved) && record.Outcome == schemas.ImportCreated:
			inForce = append(inForce, record.ID)
		}
	}
	sameAs := map[string]string{}
	for _, file := range report.Files {
		if len(file.SameAs) > 0 {
			sameAs[file.Path] = "repeats " + plain.Some(file.SameAs, 3)
		}
		if byFile[file.Path] == nil {
			files = append(files, file.Path)
		}
	}
	for _, file := range files {
		outcome := cmp.Or(plain.Joined("; ", tally(byFile[file]), sameAs[file]), "read, with no record of its own")
		fmt.Fprintf(&text, "%s: %s\n", plain.Line(file), plain.Line(outcome))
	}
	if len(files) == 0 {
		text.WriteString("Found nothing to import. `cairn import --help` lists the formats.\n")
	}
	if len(report.Skipped) > 0 {
		text.WriteString("\nSkipped:\n")
	}
	for _, left := range report.Skipped {
		fmt.Fprintf(&text, "  %s: %s\n", plain.Line(left.Path), plain.Line(left.Reason))
	}

	text.WriteString("\n")
	sayIf := func(applies bool, format string, args ...any) {
		if applies {
			text.WriteString(plain.Line(fmt.Sprintf(format, args...)) + "\n")
		}
	}
	for _, notice := range report.Notices {
		sayIf(true, "%s", notice)
	}
	sayIf(report.Redacted > 0, "Secrets redacted: %d. They are still in the source files.", report.Redacted)
	sayIf(len(kept) > 0, "Kept as they are here, though their source differs: %s.", plain.Some(kept, 10))
	sayIf(len(inForce) > 0, "Restored with their approval: %s.", plain.Some(inForce, 10))
	sayIf(deprecated > 0, "Kept as deprecated, since their source does not accept them: %d.", deprecated)
	sayIf(report.DryRun, "Dry run: nothing was written.")
	sayIf(!report.DryRun && proposed > 0, "Proposed rules: %d. None is in force until a person approves it: `cairn review`.", proposed)
	return text.String()
}

// tally counts records by kind and outcome, as in "3 rules created, 1 task unchanged".
func tally(records []schemas.ImportedRecord) string {
	type group struct {
		kind    schemas.Kind
		outcome string
	}
	nouns := map[schemas.Kind]string{schemas.KindRule: "rule", schemas.KindTask: "task", schemas.KindNote: "note", schemas.KindDeadend: "dead end"}
	var order []group
	counts := map[group]int{}
	for _, record := range records {
		key := group{record.Kind, record.Outcome}
		counts[key]++
		if counts[key] == 1 {
			order = append(order, key)
		}
	}
	var parts []string
	for _, key := range order {
		parts = append(parts, plain.Counted(counts[key], nouns[key.kind])+" "+key.outcome)
	}
	return strings.Join(parts, ", ")
}
