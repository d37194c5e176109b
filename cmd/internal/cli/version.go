package cli

import (
	"github.com/spf13/cobra"

	"github.com/cairn/cairn/server/version"
)

func init() { register(versionCommand) }

func versionCommand(a *app) *cobra.Command {
	command := &cobra.Command{
		Use:     "version",
		Short:   "Print the version, and what it was built from",
		GroupID: groupSetup,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			return a.print(output{value: version.Current(), text: "cairn " + version.Current().String()})
		},
	}
	a.addJSONFlag(command)
	return command
}
