package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/status"
)

func init() { register(statusCommand) }

func statusCommand(a *app) *cobra.Command {
	var format string
	command := &cobra.Command{
		Use: "status [TASK]", Short: "Show health, tasks and what waits for you; or sum up a task", GroupID: groupOwner, Args: cobra.MaximumNArgs(1),
		Long: "Show the project's health, its records and active tasks, and what waits for you. With a TASK, sum that task up.\n" +
			"--format md gives the summary for a pull request: of TASK, or of the tasks last saved on this branch.",
		Example: "  cairn status\n  cairn status --format md | gh pr create --title 'Add refunds' --body-file -",
	}
	command.Flags().StringVar(&format, "format", "text", "print as `FORMAT`: text, md or json")
	a.reports(command, func(c call) (output, error) {
		format = strings.ToLower(format)
		if !slices.Contains([]string{"text", "json", "md", "markdown"}, format) {
			return output{}, schemas.BadInput("--format", fmt.Sprintf("%q is not a format", format), "use text, md or json")
		}
		a.asJSON = a.asJSON || format == "json"
		return statusOutput(c.Project.Snapshot(), c.arg(), format == "md" || format == "markdown")
	})
	command.MarkFlagsMutuallyExclusive("format", "json")
	return command
}

func statusOutput(s *store.Snapshot, taskName string, asMarkdown bool) (output, error) {
	switch {
	case taskName == "" && asMarkdown:
		return output{text: status.BranchMarkdown(s)}, nil
	case taskName == "":
		all := status.Of(s)
		return output{value: all, text: status.Text(all)}, nil
	}
	report, err := status.Task(s, taskName)
	if asMarkdown {
		return output{text: status.TaskMarkdown(report)}, err
	}
	return output{value: report, text: status.TaskText(report)}, err
}
