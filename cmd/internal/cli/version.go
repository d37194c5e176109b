package cli

import (
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/server/version"
)

func init() { register(versionCommand) }

func versionCommand(*app) *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use:     "version",
		Short:   "Print the version, and what it was built from",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			if asJSON {
				return printJSON(version.Current())
			}
			return printText("cairn " + version.Current().String())
		},
	}
	command.Flags().BoolVar(&asJSON, "json", false, "print it as JSON")
	return command
}
