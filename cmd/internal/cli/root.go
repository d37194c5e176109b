// Package cli is the cairn command. Each subcommand is one file that registers
// itself, and each tool becomes a subcommand of the same name.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/server/version"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/secrets"
	"github.com/cairn/cairn/tools"
)

// The sections of `cairn help`.
const (
	groupAgent = "agent"
	groupOwner = "owner"
	groupSetup = "setup"
)

var commands []func(*app) *cobra.Command

// register adds a subcommand. One that has a tool's name replaces the plain form, and can wrap a.toolCommand.
func register(build func(*app) *cobra.Command) { commands = append(commands, build) }

// exitCode ends a command with this code, once it has printed what there was to say.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

// Main runs the command line and gives its exit code.
func Main(args []string) int {
	a := &app{}
	defer a.close()
	root := a.root()
	// A client waits for these two, so they do not build the other commands.
	switch {
	case len(args) > 0 && args[0] == "hook":
		root.AddCommand(hookCommand(a))
	case len(args) > 0 && args[0] == "serve":
		root.AddCommand(serveCommand(a))
	default:
		a.addCommands(root)
	}
	root.SetArgs(args)
	err := root.ExecuteContext(store.WithAuthor(context.Background(), "the command line"))
	if code, ok := errors.AsType[exitCode](err); ok {
		return int(code)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "cairn:", secrets.Showable(err.Error()))
		return tools.ExitBlocked
	}
	return tools.ExitReady
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "cairn",
		Short: "A project's working context, kept in its repository and checked against its files",
		Long: "Cairn keeps a project's working context in its repository, and checks it against the files.\n\n" +
			"Exit codes: 0 ready or done; 1 the gate holds, a miss or a failed check; 2 blocked or bad input.",
		Version:       version.String(),
		SilenceUsage:  true,
		SilenceErrors: true,
		PersistentPreRun: func(command *cobra.Command, _ []string) {
			if name := command.Name(); name != "serve" && name != "ui" {
				debug.SetGCPercent(400) // Most commands then end before the first collection.
			}
		},
	}
	root.PersistentFlags().StringVar(&a.dir, "project", "", "the project's folder `DIR` (default: the nearest with .cairn or .git)")
	root.AddGroup(
		&cobra.Group{ID: groupAgent, Title: "Working on a task:"},
		&cobra.Group{ID: groupOwner, Title: "Looking after the records:"},
		&cobra.Group{ID: groupSetup, Title: "Setting up:"},
	)
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w. Fix: see `%s --help`", err, command.CommandPath())
	})
	return root
}

func (a *app) addCommands(root *cobra.Command) {
	for _, build := range commands {
		root.AddCommand(build(a))
	}
	own := slices.Clone(root.Commands())
	for _, tool := range tools.All() {
		if !slices.ContainsFunc(own, func(command *cobra.Command) bool { return command.Name() == tool.Name }) {
			root.AddCommand(a.toolCommand(tool))
		}
	}
}
