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

const importHelp = `Read the rules and memories that other tools keep: in the project, or in the folder or file named.

  Rules     AGENTS.md, CLAUDE.md, GEMINI.md, .claude/rules, .cursor/rules, .cursorrules,
            Copilot's instructions, CodeStable's attention.md, any Markdown file that you name
  Stores    fluffy-context, frontend-project-context, server-memory's JSONL, engram's export
  Cairn     the output of ` + "`cairn export`" + `, named as FILE, or as - for standard input

Other tools' rules arrive as proposals. A second run adds no duplicate, and replaces
nothing that was edited, approved or rejected. It exits with 1 if some input could not be used.`

func (a *app) importCommand() *cobra.Command {
	var dryRun bool
	command := &cobra.Command{
		Use: "import [DIR|FILE]", Short: "Bring in other tools' rules and memories, or an export", Long: importHelp,
		GroupID: groupSetup, Args: cobra.MaximumNArgs(1),
	}
	command.Flags().BoolVar(&dryRun, "dry-run", false, "report, and write nothing")
	return a.reports(command, func(c call) (output, error) {
		batch, err := readImport(c.Project, cmp.Or(c.arg(), c.Project.Root))
		if err != nil {
			return output{}, err
		}
		report, err := batch.Save(c.ctx, c.Project, dryRun)
		faulty := slices.ContainsFunc(report.Skipped, func(left schemas.LeftOut) bool { return left.Fault })
		return output{report, importText(report), holdIf(faulty)}, err
	})
}

func readImport(project *store.Project, target string) (*importer.Batch, error) {
	if target != "-" {
		return importer.Read(project.Snapshot(), target)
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
	proposed := 0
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
		case record.Status == string(schemas.Approved) && record.Outcome == schemas.ImportCreated:
			inForce = append(inForce, record.ID)
		}
	}
	for _, file := range files {
		fmt.Fprintf(&text, "%s: %s\n", plain.Line(file), tally(byFile[file]))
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
