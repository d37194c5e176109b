package cli

import (
	"bytes"
	"encoding/json"
	"maps"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/hook"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools"
)

// toolCommand makes a subcommand with a flag for each field of the tool's input.
func (a *app) toolCommand(tool tools.Tool) *cobra.Command {
	var inputFile string
	command := &cobra.Command{Use: tool.Name, Short: tool.Title, Long: tool.Description, GroupID: groupAgent, Args: cobra.NoArgs}
	fields := addFieldFlags(command, tool)
	command.Flags().StringVar(&inputFile, "input", "", "read the tool's JSON arguments from `FILE`, or - for standard input")
	a.addJSONFlag(command)

	command.RunE = func(command *cobra.Command, args []string) error {
		arguments, err := readArguments(inputFile)
		if err != nil {
			return err
		}
		if given := fields.values(a, args); len(given) > 0 {
			if arguments, err = overlay(arguments, given); err != nil {
				return err
			}
		}
		reply, err := tool.Call(command.Context(), a.session(), arguments)
		if err != nil {
			return err
		}
		for _, project := range a.opened {
			hook.AfterCommand(command.Context(), project, tool.Name, arguments, reply.Structured)
		}
		return a.print(output{reply.Structured, reply.Text, reply.Exit})
	}
	return command
}

func readArguments(name string) (json.RawMessage, error) {
	if name == "" {
		return json.RawMessage("{}"), nil
	}
	data, err := readInput("--input", name, schemas.MaxRequestBytes)
	return bytes.TrimSpace(data), err
}

// overlay lets flags add to, and win over, the arguments of --input.
func overlay(arguments json.RawMessage, flags map[string]json.RawMessage) (json.RawMessage, error) {
	var merged map[string]json.RawMessage
	if err := json.Unmarshal(arguments, &merged); err != nil || merged == nil {
		return nil, schemas.BadInput("--input", "it is not a JSON object", "give the tool's arguments as one object")
	}
	maps.Copy(merged, flags)
	return plain.Marshal(merged)
}
