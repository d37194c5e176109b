package cli

import (
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas/plain"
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
	}
	command.Flags().Bool("json", true, "the output is always JSON")
	return a.acts(command, func(c call) error {
		export, err := c.Project.Snapshot().Export()
		if err != nil {
			return err
		}
		// Encoded here, since spelling out invisible characters would change the files.
		data, err := plain.Marshal(export)
		if err != nil {
			return err
		}
		return printJSON(json.RawMessage(data))
	})
}
