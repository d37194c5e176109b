package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools/restore"
)

func init() { register(restoreCommand) }

func restoreCommand(a *app) *cobra.Command {
	var request schemas.RestoreRequest
	var list, dismiss bool
	command := &cobra.Command{
		Use: "restore [ID...]", Short: "Bring back lost work, or an earlier revision", GroupID: groupOwner,
		Long: "With no ID, bring back all uncommitted work that a clean, a reset, a stash or a removed worktree took away.\n" +
			"With IDs, put those records back as history last knew them. What a restore replaces stays in history.",
	}
	command.Flags().IntVar(&request.Revision, "revision", 0, "go back to revision `N` of one record, as numbered by cairn log")
	command.Flags().StringVar(&request.Worktree, "worktree", "", "only the work of the removed worktree `NAME`")
	command.Flags().BoolVar(&list, "list", false, "show the lost work, and change nothing")
	command.Flags().BoolVar(&dismiss, "dismiss", false, "stop reporting the lost work; it stays in history")
	command.MarkFlagsMutuallyExclusive("revision", "list", "dismiss")
	command.MarkFlagsMutuallyExclusive("revision", "worktree")

	return a.reports(command, func(c call) (output, error) {
		if command.Flags().Changed("revision") && (len(c.args) != 1 || request.Revision < 1) {
			return output{}, schemas.BadInput("--revision", "it needs one record and a number from 1", "take both from `cairn log`")
		}
		switch {
		case list:
			request.Action = schemas.RestoreListed
		case dismiss:
			request.Action = schemas.RestoreDismissed
		default:
			request.Action = schemas.RestoreRestored
		}
		result, err := restore.Run(c.ctx, c.Project, c.args, request)
		byName := len(c.args) > 0 && request.Worktree == ""
		return output{value: result, text: restoreText(result, byName)}, err
	})
}

func restoreText(result schemas.RestoreResult, byName bool) string {
	var lines []string
	verb := map[string]string{schemas.RestoreListed: "Lost", schemas.RestoreDismissed: "Dismissed", schemas.RestoreRestored: "Restored"}[result.Action]
	for _, work := range result.Records {
		line := fmt.Sprintf("%s %s, revision %d", verb, plain.Line(work.Ref.Name()), work.Revision)
		// A reason such as "the file is gone" has stopped being true once the work is back.
		if work.How != "" && result.Action != schemas.RestoreRestored {
			line += " (" + plain.Line(work.Reason()) + ")"
		}
		lines = append(lines, line)
	}
	switch {
	case len(lines) > 0:
	case byName && result.Action == schemas.RestoreRestored:
		lines = append(lines, "Nothing to restore: the file is as history has it. `cairn log ID` lists earlier revisions, for --revision.")
	default:
		lines = append(lines, "No work is lost.")
	}
	return strings.Join(append(lines, result.Notices...), "\n")
}
