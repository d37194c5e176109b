package cli

import (
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/setup"
)

func init() { register(uninstallCommand) }

func uninstallCommand(a *app) *cobra.Command {
	var user bool
	var options setup.UninstallOptions
	command := &cobra.Command{
		Use:   "uninstall",
		Short: "Undo init, and keep the records",
		Long: "Takes out what `cairn init` added, byte for byte, in this clone or any other.\n" +
			"Whatever a person has edited since is reported and left in place.",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
	}
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "say what would change, and write nothing")
	command.Flags().BoolVar(&options.Purge, "purge", false, "also delete .cairn with all its records, and their history")
	command.Flags().BoolVar(&user, "user", false, "undo init --user instead, and change no project")
	command.MarkFlagsMutuallyExclusive("user", "purge")
	a.addJSONFlag(command)
	a.acts(command, func(c call) error { return a.printSetup(setup.Uninstall(c.ctx, c.Project, options)) })
	return orForUser(command, &user, func() error { return a.printSetup(setup.UninstallUser(command.Context(), options.DryRun)) })
}
