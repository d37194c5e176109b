package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/cairn/cairn/cmd/internal/hook"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
)

// hookDeadline is inside the timeout that init gives each hook, and allows for a first index of a large project.
const hookDeadline = 9 * time.Second

func init() { register(hookCommand) }

// hookCommand always exits with 0: a client takes 2 as an order to block.
func hookCommand(a *app) *cobra.Command {
	options := hook.Options{Open: a.openAround}
	command := &cobra.Command{
		Use:   "hook [EVENT]",
		Short: "Answer a client's hook; init sets these up",
		Long: "Reads a client's hook event as JSON on standard input. It keeps the conversation's trail, and prints what\n" +
			"applies: the brief, the records of a file or an error, or a request for checks or a checkpoint. It always exits with 0.",
		GroupID:            groupSetup,
		ValidArgs:          []string{"start", "prompt", "before", "tool", "compact", "stop", "error", "end"},
		Args:               cobra.ArbitraryArgs,
		FParseErrWhitelist: cobra.FParseErrWhitelist{UnknownFlags: true}, // A newer Cairn may have written the config.
		Run: func(command *cobra.Command, args []string) {
			options.Event = strings.Join(args, " ")
			options.Agent = a.session().Agent
			runHook(command.Context(), options)
		},
	}
	command.Flags().StringVar(&options.Client, "client", "", "the `NAME` of the client whose config holds the hook")
	command.Flags().BoolVar(&options.User, "user", false, "that config is the user's own, and not a project's")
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
	if answer != nil {
		signal.Ignore(syscall.SIGPIPE) // The client may have stopped listening.
		err = errors.Join(err, printText(string(answer)))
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
