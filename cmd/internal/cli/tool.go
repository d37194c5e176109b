package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/hook"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/tools"
)

// toolCommand makes a subcommand with a flag for each field of the tool's input.
func (a *app) toolCommand(tool tools.Tool) *cobra.Command {
	var inputFile string
	var asJSON bool
	command := &cobra.Command{Use: tool.Name, Short: tool.Title, Long: tool.Description, GroupID: groupAgent, Args: cobra.NoArgs}
	fields := addFieldFlags(command, tool)
	command.Flags().StringVar(&inputFile, "input", "", "read the tool's JSON arguments from `FILE`, or - for standard input")
	command.Flags().BoolVar(&asJSON, "json", false, "print the structured result")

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
		return printReply(reply, asJSON)
	}
	return command
}

func printReply(reply tools.Reply, asJSON bool) (err error) {
	if asJSON {
		err = printIndented(reply.Structured)
	} else {
		err = printText(reply.Text)
	}
	if err == nil && reply.Exit != tools.ExitReady {
		return exitCode(reply.Exit)
	}
	return err
}

func readArguments(name string) (json.RawMessage, error) {
	source := os.Stdin
	if name == "" {
		return json.RawMessage("{}"), nil
	}
	if name != "-" {
		var err error
		if source, err = os.Open(name); err != nil {
			return nil, schemas.BadInput("--input", fmt.Sprintf("cannot open %s: %s", name, disk.Cause(err)), "name a JSON file, or - for standard input")
		}
		defer source.Close()
	}
	data, err := io.ReadAll(io.LimitReader(source, schemas.MaxRequestBytes+1))
	if len(data) > schemas.MaxRequestBytes {
		return nil, schemas.BadInput("--input", fmt.Sprintf("the request is past the limit of %d KiB", schemas.MaxRequestBytes>>10), "send less at a time")
	}
	return json.RawMessage(strings.TrimSpace(string(disk.Text(data)))), err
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
