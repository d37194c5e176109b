package cli

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools/restore"
)

func init() { register(logCommand) }

func logCommand(a *app) *cobra.Command {
	var limit, number int
	command := &cobra.Command{
		Use: "log [ID]", Short: "Show the history of a record, or of all", GroupID: groupOwner, Args: cobra.MaximumNArgs(1),
		Long: "Show revisions, newest first, and what each changed. History outlives `git clean`, `git reset` and removed worktrees.",
	}
	command.Flags().IntVarP(&limit, "limit", "n", 20, "show at most `N` revisions; 0 for all")
	command.Flags().IntVar(&number, "revision", 0, "print the record's file as it was at revision `N`")
	a.reports(command, func(c call) (output, error) {
		switch {
		case limit < 0:
			return output{}, schemas.BadInput("--limit", "it is negative", "give a count, or 0 for all")
		case number != 0 && c.arg() == "":
			return output{}, schemas.BadInput("--revision", "it needs a record", "give the record's id")
		case number != 0:
			file, err := restore.FileAt(c.Project.Snapshot(), c.arg(), number)
			return output{text: plain.Visible(file)}, err
		}
		log, err := restore.Log(c.Project.Snapshot(), c.arg(), limit)
		return output{value: &log, text: logText(log.Revisions, limit)}, err
	})
	command.MarkFlagsMutuallyExclusive("revision", "json")
	return command
}

func logText(revisions []schemas.Revision, limit int) string {
	if len(revisions) == 0 {
		return "No history yet. It starts when Cairn first writes a record in this clone."
	}
	var text strings.Builder
	for _, revision := range revisions {
		fmt.Fprintf(&text, "%s  revision %d  %s", plain.Line(revision.Ref.Name()), revision.Number, revision.At.Local().Format(time.DateTime))
		if commit := revision.Git.Commit; commit != "" {
			fmt.Fprintf(&text, "  %s@%s", plain.Line(revision.Git.Branch), plain.Line(commit[:min(len(commit), 7)]))
		}
		if revision.Source == schemas.SourceOutside {
			text.WriteString("  (changed outside Cairn)")
		}
		if revision.Unconfirmed {
			text.WriteString("  (its writer was stopped)")
		}
		text.WriteString("\n    " + strings.Join(revision.Changes, "\n    ") + "\n")
	}
	if len(revisions) == limit {
		text.WriteString("--limit 0 shows any earlier revisions.")
	}
	return text.String()
}
