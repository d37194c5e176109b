package cli

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/setup"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools"
)

func init() { register(initCommand) }

func initCommand(a *app) *cobra.Command {
	var options setup.InitOptions
	var asJSON bool
	command := &cobra.Command{
		Use:   "init",
		Short: "Connect this project to your agent clients, and share its records through git",
		Long: "Adds the server and its hooks to each client's project-level config, and a short region to AGENTS.md.\n" +
			"All other bytes stay as they were, a second run changes nothing, and `cairn uninstall` undoes it.",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			project, err := a.project()
			if errors.Is(err, store.ErrNoProject) && !inHomeOrRoot() {
				project, err = a.open(".")
			}
			if err != nil {
				return err
			}
			report, err := setup.Init(command.Context(), project, options)
			return printSetupReport(report, err, asJSON)
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&options.Clients, "client", nil, "a client's `NAME`, repeatable: "+strings.Join(setup.ClientNames(), ", ")+" (default: those found)")
	flags.BoolVar(&options.DryRun, "dry-run", false, "say what would change, and write nothing")
	flags.BoolVar(&options.NoHooks, "no-hooks", false, "leave the hooks out, and remove those of an earlier run")
	flags.BoolVar(&asJSON, "json", false, "print the report as JSON")
	// It fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(setup.ClientNames(), cobra.ShellCompDirectiveNoFileComp))
	return command
}

func inHomeOrRoot() bool {
	here, _ := os.Stat(".")
	parent, _ := os.Stat("..")
	homeDir, _ := os.UserHomeDir()
	home, _ := os.Stat(homeDir)
	return os.SameFile(here, parent) || os.SameFile(here, home)
}

func printSetupReport(report *setup.Report, err error, asJSON bool) error {
	switch {
	case err != nil:
	case asJSON:
		err = printJSON(report)
	default:
		err = printText(report.Text())
	}
	if err == nil && len(report.Problems) > 0 {
		return exitCode(tools.ExitHold)
	}
	return err
}
