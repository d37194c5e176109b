package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools/merging"
)

func init() { register(adoptCommand) }

func adoptCommand(a *app) *cobra.Command {
	var from string
	command := &cobra.Command{
		Use: "adopt ID", Short: "Bring a task here from another worktree", GroupID: groupAgent, Args: cobra.ExactArgs(1),
		Long: "Copies a task from another worktree of this repository, and merges it with any version that is here.\n" +
			"The other worktree is not changed, and neither its code nor its claim comes along.",
	}
	command.Flags().StringVar(&from, "from", "", "the `NAME` of the worktree's folder or branch, where several have the task")
	return a.reports(command, func(c call) (output, error) {
		result, err := merging.Adopt(c.ctx, c.Project, c.Agent, c.arg(), from)
		return output{value: result, text: adoptText(result)}, err
	})
}

func adoptText(result schemas.AdoptResult) string {
	id := plain.Line(result.TaskID)
	worktree := plain.Line(result.Worktree)
	text := fmt.Sprintf("Adopted %s from %s, at revision %d. The code of that worktree was not copied.\n", id, worktree, result.Revision)
	if result.Status == schemas.NoChange {
		text = fmt.Sprintf("%s already holds all that %s has of it.\n", id, worktree)
	}
	for _, notice := range result.Notices {
		text += "Note: " + notice + "\n"
	}
	if claim := result.Claim; claim != nil && !claim.Mine {
		text += "It is held by " + holding(*claim) + ".\n" + claim.WayOn() + ".\n"
	}
	return text
}
