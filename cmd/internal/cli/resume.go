package cli

import (
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/tools"
)

func init() {
	register(func(a *app) *cobra.Command {
		tool := tools.Named("brief")
		tool.Name, tool.Positional = "resume", "taskId"
		tool.Title = "Show where a task stands, and what moved since its last checkpoint"
		tool.Description = tool.Title + ".\nIt is `cairn brief` with the task's id as its argument."
		return a.toolCommand(tool)
	})
}
