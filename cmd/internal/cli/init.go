package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/setup"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
	"github.com/cairn/cairn/tools/review"
)

func init() { register(initCommand) }

func initCommand(a *app) *cobra.Command {
	var user bool
	options := setup.InitOptions{Progress: func(step string) { fmt.Fprintln(os.Stderr, step) }}
	command := &cobra.Command{
		Use:   "init",
		Short: "Connect this project to your agent clients, and share its records through git",
		Long: "Adds the server and its hooks to each client's project-level config, and a short region to AGENTS.md.\n" +
			"All other bytes stay as they were, a second run changes nothing, and `cairn uninstall` undoes it.\n" +
			"In a terminal, it goes on to offer the import and the review.\n" +
			"With --user it connects your own clients for every repository instead, and changes no project.",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
		// A folder that is in no project becomes one.
		PreRun: func(*cobra.Command, []string) {
			if user {
				return
			}
			if _, err := a.project(); errors.Is(err, store.ErrNoProject) && !inHomeOrRoot() {
				a.dir = "."
			}
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&options.Clients, "client", nil, "a client's `NAME`, repeatable: "+strings.Join(setup.ClientNames(), ", ")+" (default: those found)")
	flags.BoolVar(&user, "user", false, "connect your own clients for every repository, and commit nothing")
	flags.BoolVar(&options.DryRun, "dry-run", false, "say what would change, and write nothing")
	flags.BoolVar(&options.NoHooks, "no-hooks", false, "leave the hooks out, and remove those of an earlier run")
	// It fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(setup.ClientNames(), cobra.ShellCompDirectiveNoFileComp))
	a.addJSONFlag(command)
	a.acts(command, func(c call) error {
		options.Offers = atTerminal() && !a.asJSON && !options.DryRun
		report, err := setup.Init(c.ctx, c.Project, options)
		if err != nil {
			return err
		}
		printed := a.printSetup(report, nil)
		if !options.Offers {
			return printed
		}
		return cmp.Or(offerNextSteps(c, report.Importable), printed)
	})
	return orForUser(command, &user, func() error { return a.printSetup(setup.InitUser(command.Context(), options)) })
}

// orForUser makes a command do something else with --user, for which it opens no project.
func orForUser(command *cobra.Command, user *bool, run func() error) *cobra.Command {
	inProject := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		switch {
		case !*user:
			return inProject(command, args)
		case command.Flags().Changed("project"):
			return schemas.BadInput("--project", "--user changes no project", "leave one of them out")
		}
		return run()
	}
	return command
}

// offerNextSteps takes a person from a new set-up to approved rules and checks.
func offerNextSteps(c call, importable bool) error {
	var who person
	switch {
	case !importable:
	case who.agrees("\nBring in the rules, notes and tasks that the project already has?"):
		batch, err := readImport(c.Project, nil)
		if err != nil {
			return err
		}
		report, err := batch.Save(c.ctx, c.Project, false)
		if err != nil {
			return err
		}
		fmt.Print(secrets.Outgoing(importText(report)))
	default:
		fmt.Println("`cairn import` does that at any time.")
	}
	s := c.Project.Snapshot()
	places, err := review.Queue(s)
	if err != nil || len(places) == 0 {
		return err
	}
	if !who.agrees(fmt.Sprintf("\nWaiting for your approval: %d. Review now?", len(places))) {
		return printText("Nothing that was proposed is in force until you approve it with `cairn review`.")
	}
	return reviewWalk{c.Project, &who}.through(c.ctx, review.ChecksFirst(s, places))
}

func inHomeOrRoot() bool {
	here, _ := os.Stat(".")
	parent, _ := os.Stat("..")
	homeDir, _ := os.UserHomeDir()
	home, _ := os.Stat(homeDir)
	return os.SameFile(here, parent) || os.SameFile(here, home)
}

func (a *app) printSetup(report *setup.Report, err error) error {
	if err != nil {
		return err
	}
	return a.print(output{*report, report.Text(), holdIf(len(report.Problems) > 0)})
}
