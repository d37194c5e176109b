package cli

import (
	"encoding/json"
	"os"

	"github.com/spf13/cobra"
)

func init() { register((*app).exportCommand) }

func (a *app) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "export",
		Short:   "Print every record and its history as one JSON document",
		Long:    "Print every record, its history and the project's settings as one JSON document.\n`cairn import FILE` reads it back, byte for byte.",
		Example: "  cairn export > ../cairn-export.json",
		GroupID: groupOwner,
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			project, err := a.project()
			if err != nil {
				return err
			}
			export, err := project.Snapshot().Export()
			if err != nil {
				return err
			}
			// Not printJSON, which spells out invisible characters and so would change the files.
			encoder := json.NewEncoder(os.Stdout)
			encoder.SetEscapeHTML(false)
			encoder.SetIndent("", "  ")
			return encoder.Encode(export)
		},
	}
	command.Flags().Bool("json", true, "the output is always JSON")
	return command
}
