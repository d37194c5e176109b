package cli

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
)

func init() { register(logCommand) }

func logCommand(a *app) *cobra.Command {
	var limit, number int
	var asJSON bool
	command := &cobra.Command{
		Use: "log [ID]", Short: "Show the history of a record, or of all", GroupID: groupOwner, Args: cobra.MaximumNArgs(1),
		Long: "Show revisions, newest first, and what each changed. History outlives `git clean`, `git reset` and removed worktrees.",
	}
	command.Flags().IntVarP(&limit, "limit", "n", 20, "show at most `N` revisions; 0 for all")
	command.Flags().IntVar(&number, "revision", 0, "print the record's file as it was at revision `N`")
	command.Flags().BoolVar(&asJSON, "json", false, "print the revisions as JSON")
	command.MarkFlagsMutuallyExclusive("revision", "json")

	command.RunE = func(_ *cobra.Command, args []string) error {
		switch {
		case limit < 0:
			return schemas.BadInput("--limit", "it is negative", "give a count, or 0 for all")
		case number != 0 && len(args) == 0:
			return schemas.BadInput("--revision", "it needs a record", "give the record's id")
		}
		project, err := a.project()
		if err != nil {
			return err
		}
		if number != 0 {
			return printRevision(project.Snapshot(), args[0], number)
		}
		revisions, err := readLog(project.Snapshot(), args, limit)
		if err != nil {
			return err
		}
		if asJSON {
			return printJSON(struct {
				Revisions []schemas.Revision `json:"revisions"`
			}{append([]schemas.Revision{}, revisions...)})
		}
		return printText(logText(revisions, limit))
	}
	return command
}

func readLog(s *store.Snapshot, names []string, limit int) ([]schemas.Revision, error) {
	if len(names) == 0 {
		return s.History.Log(limit)
	}
	ref, err := s.History.RecordNamed(names[0])
	if err != nil {
		return nil, err
	}
	revisions, err := s.History.Revisions(ref, limit)
	slices.Reverse(revisions)
	return revisions, err
}

func printRevision(s *store.Snapshot, name string, number int) error {
	ref, err := s.History.RecordNamed(name)
	if err != nil {
		return err
	}
	revision, err := s.History.Revision(ref, number)
	if err != nil {
		return err
	}
	text, _ := secrets.Redact(string(revision.Content))
	return printText(plain.Visible(text))
}

func logText(revisions []schemas.Revision, limit int) string {
	if len(revisions) == 0 {
		return "No history yet. It starts when Cairn first writes a record in this clone."
	}
	var text strings.Builder
	for _, revision := range revisions {
		fmt.Fprintf(&text, "%s  revision %d  %s", recordName(revision.Ref), revision.Number, revision.At.Local().Format(time.DateTime))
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

// recordName is a form that log and restore accept whatever the kind.
func recordName(ref schemas.Ref) string { return plain.Line(ref.Kind.Dir() + "/" + ref.ID) }
