package cli

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/setup"
	"github.com/cairn/cairn/store"
)

func init() { register(initCommand) }

func initCommand(a *app) *cobra.Command {
	options := setup.InitOptions{Progress: func(step string) { fmt.Fprintln(os.Stderr, step) }}
	command := &cobra.Command{
		Use:   "init",
		Short: "Connect this project to your agent clients, and share its records through git",
		Long: "Adds the server and its hooks to each client's project-level config, and a short region to AGENTS.md.\n" +
			"All other bytes stay as they were, a second run changes nothing, and `cairn uninstall` undoes it.",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
		// A folder that is in no project becomes one.
		PreRun: func(*cobra.Command, []string) {
			if _, err := a.project(); errors.Is(err, store.ErrNoProject) && !inHomeOrRoot() {
				a.dir = "."
			}
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&options.Clients, "client", nil, "a client's `NAME`, repeatable: "+strings.Join(setup.ClientNames(), ", ")+" (default: those found)")
	flags.BoolVar(&options.DryRun, "dry-run", false, "say what would change, and write nothing")
	flags.BoolVar(&options.NoHooks, "no-hooks", false, "leave the hooks out, and remove those of an earlier run")
	// It fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(setup.ClientNames(), cobra.ShellCompDirectiveNoFileComp))
	return a.reports(command, func(c call) (output, error) { return setupOutput(setup.Init(c.ctx, c.Project, options)) })
}

func inHomeOrRoot() bool {
	here, _ := os.Stat(".")
	parent, _ := os.Stat("..")
	homeDir, _ := os.UserHomeDir()
	home, _ := os.Stat(homeDir)
	return os.SameFile(here, parent) || os.SameFile(here, home)
}

func setupOutput(report *setup.Report, err error) (output, error) {
	if err != nil {
		return output{}, err
	}
	return output{*report, report.Text(), holdIf(len(report.Problems) > 0)}, nil
}
