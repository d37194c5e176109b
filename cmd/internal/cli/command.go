package cli

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/secrets"
	"github.com/cairn/cairn/tools"
)

// call is what a command works with once its project is open.
type call struct {
	tools.Env
	ctx  context.Context
	args []string
}

// arg is the command's one argument, or "".
func (c call) arg() string { return strings.Join(c.args, "") }

// output is a command's result in both its forms.
type output struct {
	value any // for --json
	text  string
	exit  int
}

// acts makes a command open the project and run. It is for one that prints as it goes.
func (a *app) acts(command *cobra.Command, run func(call) error) *cobra.Command {
	command.RunE = func(command *cobra.Command, args []string) error {
		project, err := a.project()
		if err != nil {
			return err
		}
		return run(call{tools.Env{Project: project, Agent: a.session().Agent}, command.Context(), args})
	}
	return command
}

// reports makes a command open the project, run, and print the output: as JSON with --json.
func (a *app) reports(command *cobra.Command, run func(call) (output, error)) *cobra.Command {
	a.addJSONFlag(command)
	return a.acts(command, func(c call) error {
		out, err := run(c)
		if err != nil {
			return err
		}
		return a.print(out)
	})
}

func (a *app) addJSONFlag(command *cobra.Command) {
	command.Flags().BoolVar(&a.asJSON, "json", false, "print the result as JSON")
}

// print writes an output in the form that was asked for, and ends the command with its exit code.
func (a *app) print(out output) (err error) {
	switch {
	case a.asJSON:
		err = printJSON(out.value)
	case out.text != "":
		text, _ := secrets.Redact(out.text)
		err = printText(text)
	}
	if err == nil && out.exit != tools.ExitReady {
		return exitCode(out.exit)
	}
	return err
}

// asides is where a command's running commentary goes: out of the way of JSON.
func (a *app) asides() *os.File {
	if a.asJSON {
		return os.Stderr
	}
	return os.Stdout
}

// holdIf is the exit code of a command that found something amiss, or did not.
func holdIf(amiss bool) int {
	if amiss {
		return tools.ExitHold
	}
	return tools.ExitReady
}

// printJSON prints a json.RawMessage as it is, but indented. In any other value it redacts secrets and spells out hidden characters.
func printJSON(value any) (err error) {
	data, encoded := value.(json.RawMessage)
	if !encoded {
		schemas.FillEmptyLists(value)
		if data, err = plain.JSON(secrets.Outgoing(value)); err != nil {
			return err
		}
	}
	var out bytes.Buffer
	if err := json.Indent(&out, data, "", "  "); err != nil {
		return err
	}
	return printText(out.String())
}

// printText writes text to standard output, with exactly one final newline.
func printText(text string) error {
	_, err := fmt.Println(strings.TrimRight(text, "\n"))
	return err
}

// readInput reads the file that a flag names, or standard input for "-".
func readInput(flag, name string, limit int64) ([]byte, error) {
	source := os.Stdin
	if name != "-" {
		var err error
		if source, err = os.Open(name); err != nil {
			return nil, schemas.BadInput(flag, fmt.Sprintf("cannot open %s: %s", name, disk.Cause(err)), "name a JSON file, or - for standard input")
		}
		defer source.Close()
	}
	data, err := disk.ReadOpen(source, 0, limit)
	if _, tooLarge := errors.AsType[*disk.TooLargeError](err); tooLarge {
		return nil, schemas.BadInput(flag, fmt.Sprintf("it is past the limit of %d KiB", limit>>10), "send less at a time")
	}
	if err != nil {
		return nil, schemas.BadInput(flag, "it cannot be read: "+disk.Cause(err), "name a JSON file, or - for standard input")
	}
	return disk.Text(data), nil
}
