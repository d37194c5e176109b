package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cairn/cairn/cmd/internal/hook"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
)

// hookDeadline is well inside every client's own, and allows for a first index of a very large project.
const hookDeadline = 20 * time.Second

func init() { register(hookCommand) }

// hookCommand always exits with 0: a client takes 2 as an order to block.
func hookCommand(a *app) *cobra.Command {
	options := hook.Options{Open: a.openAround}
	command := &cobra.Command{
		Use:   "hook [start|tool|stop]",
		Short: "Answer a client's hook; init sets these up",
		Long: "Reads a client's hook event as JSON on standard input. At a start it prints the brief, after one of Cairn's\n" +
			"tools it notes the conversation's task, and at a stop it may ask for a checkpoint. It always exits with 0.",
		GroupID:            groupSetup,
		ValidArgs:          []string{"start", "tool", "stop"},
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true}, // A newer Cairn may have written the config.
		Run: func(command *cobra.Command, args []string) {
			options.Event = strings.Join(args, " ")
			options.Agent = a.session().Agent
			runHook(command.Context(), options)
		},
	}
	command.Flags().StringVar(&options.Client, "client", "", "the `NAME` of the client whose config holds the hook")
	command.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		hookFailed(err)
		return nil
	})
	return command
}

func runHook(ctx context.Context, options hook.Options) {
	defer time.AfterFunc(hookDeadline, func() {
		hookFailed("it ran out of time")
		os.Exit(0)
	}).Stop()
	defer func() {
		if fault := recover(); fault != nil { // A panic exits with 2.
			hookFailed(fault)
		}
	}()

	var input io.Reader = os.Stdin
	if term.IsTerminal(int(os.Stdin.Fd())) {
		input = strings.NewReader("")
	}
	answer, err := hook.Run(ctx, input, options)
	if err == nil && answer != nil {
		err = printText(string(answer))
	}
	if err != nil {
		hookFailed(err)
	}
}

func hookFailed(cause any) { fmt.Fprintln(os.Stderr, "cairn hook:", plain.Line(fmt.Sprint(cause))) }

// openAround opens the project of --project, or else the one that holds a folder.
func (a *app) openAround(folder string) (*store.Project, error) {
	if a.dir != "" {
		return a.project()
	}
	root, err := store.Find(folder)
	if err != nil {
		return nil, err
	}
	return a.open(root)
}
