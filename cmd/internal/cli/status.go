package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/status"
)

// tasksSummarised is how many tasks `--format md` takes when none is named.
const tasksSummarised = 5

func init() { register(statusCommand) }

func statusCommand(a *app) *cobra.Command {
	var format string
	var asJSON bool
	command := &cobra.Command{
		Use: "status [TASK]", Short: "Show health, tasks and what waits for you; or sum up a task", GroupID: groupOwner, Args: cobra.MaximumNArgs(1),
		Long: "Show the project's health, its records and active tasks, and what waits for you. With a TASK, sum that task up.\n" +
			"--format md gives the summary for a pull request: of TASK, or of the tasks last saved on this branch.",
		Example: "  cairn status\n  cairn status --format md | gh pr create --title 'Add refunds' --body-file -",
	}
	command.Flags().StringVar(&format, "format", "text", "print as `FORMAT`: text, md or json")
	command.Flags().BoolVar(&asJSON, "json", false, "the same as --format json")
	command.MarkFlagsMutuallyExclusive("format", "json")
	command.RunE = func(_ *cobra.Command, args []string) error {
		if asJSON {
			format = "json"
		}
		project, err := a.project()
		if err != nil {
			return err
		}
		s := project.Snapshot()
		switch strings.ToLower(format) {
		case "text":
			return printStatus(s, args,
				func(all schemas.Status) error { return printText(status.Text(all)) },
				func(one schemas.TaskReport) error { return printText(status.TaskText(one)) })
		case "json":
			return printStatus(s, args,
				func(all schemas.Status) error { return printJSON(all) },
				func(one schemas.TaskReport) error { return printJSON(one) })
		case "md", "markdown":
			return printSummaries(s, args)
		}
		return schemas.BadInput("--format", fmt.Sprintf("%q is not a format", format), "use text, md or json")
	}
	return command
}

func printStatus(s *store.Snapshot, named []string, all func(schemas.Status) error, one func(schemas.TaskReport) error) error {
	if len(named) == 0 {
		return all(status.Of(s))
	}
	t, problem := s.Task(named[0])
	switch {
	case problem != nil:
		return problem
	case t == nil:
		return task.Unknown(s.Facts(), named[0], "leave it out")
	}
	return one(status.Report(s, t, schemas.Complete))
}

func printSummaries(s *store.Snapshot, named []string) error {
	if len(named) > 0 {
		return printStatus(s, named, nil, func(one schemas.TaskReport) error { return printText(status.TaskMarkdown(one)) })
	}
	tasks := status.OnBranch(s)
	if len(tasks) == 0 {
		return printText("No task is active, and none was saved on this branch.")
	}
	var parts []string
	for _, t := range tasks[:min(len(tasks), tasksSummarised)] {
		parts = append(parts, status.TaskMarkdown(status.Report(s, t, schemas.Complete)))
	}
	if len(tasks) > tasksSummarised {
		parts = append(parts, "Older tasks are left out. `cairn status --format md TASK` sums up any one.")
	}
	return printText(strings.Join(parts, "\n"))
}
