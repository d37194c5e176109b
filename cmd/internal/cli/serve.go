package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/server"
	"github.com/cairn/cairn/server/guard"
	"github.com/cairn/cairn/server/projects"
)

// stopGrace is how long the calls in flight get after a signal. Writes are atomic, so leaving then damages nothing.
const stopGrace = 10 * time.Second

type serveFlags struct {
	http        guard.Options
	named       []string
	noWatch     bool
	sessionIdle time.Duration
	logLevel    string
}

func init() { register(serveCommand) }

func serveCommand(a *app) *cobra.Command {
	var f serveFlags
	command := &cobra.Command{
		Use: "serve", Short: "Run the MCP server", GroupID: groupSetup, Args: cobra.NoArgs,
		Long: "Run the MCP server on standard input and output, or with --http on streamable HTTP at " + server.Endpoint + ".\n" +
			"HTTP asks for a bearer token: " + guard.TokenVariable + ", or one generated into a file that only you can read.",
		RunE: func(command *cobra.Command, _ []string) error {
			for _, name := range []string{"no-auth", "allow-host", "session-idle"} {
				if command.Flags().Changed(name) && f.http.Address == "" {
					return schemas.BadInput("--"+name, "it has no effect on stdio", "add --http ADDR")
				}
			}
			return a.serve(command.Context(), f)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.http.Address, "http", "", "listen on `ADDR`: PORT for loopback, or HOST:PORT")
	flags.BoolVar(&f.http.NoAuth, "no-auth", false, "ask for no token; on loopback alone")
	flags.StringArrayVar(&f.http.Hosts, "allow-host", nil, "also answer to the host `NAME`; repeatable")
	flags.DurationVar(&f.sessionIdle, "session-idle", time.Hour, "end an HTTP session that has been idle this long")
	flags.StringArrayVar(&f.named, "named", nil, "serve the project `NAME=DIR`; repeatable")
	flags.BoolVar(&f.noWatch, "no-watch", false, "do not watch .cairn; each call sweeps it")
	flags.StringVar(&f.logLevel, "log-level", "info", "log to standard error from this `LEVEL` up: debug, info, warn or error")
	return command
}

func (a *app) serve(ctx context.Context, f serveFlags) error {
	level, err := zapcore.ParseLevel(f.logLevel)
	if err != nil {
		return schemas.BadInput("--log-level", fmt.Sprintf("%q is not a level", f.logLevel), "use debug, info, warn or error")
	}
	named, err := namedProjects(f.named)
	if err != nil {
		return err
	}
	// Cursor's CLI passes its variable unexpanded. The working directory or the client's roots then name the project.
	if a.dir == "${workspaceFolder}" {
		a.dir = ""
	}
	log := server.NewLog(os.Stderr, level)
	set, err := projects.New(projects.Options{Dir: a.dir, Named: named, NoWatch: f.noWatch}, log)
	if err != nil {
		return err
	}
	mcp := server.New(set, log)
	return untilSignal(ctx, func(ctx context.Context) error {
		defer set.Close()
		if f.http.Address == "" {
			return mcp.ServeStdio(ctx, os.Stdin, os.Stdout, a.session().Agent)
		}
		gate, err := f.listen(set, log)
		if err != nil {
			return err
		}
		return mcp.ServeStreamable(ctx, gate, f.sessionIdle)
	})
}

func (f serveFlags) listen(set *projects.Set, log *zap.Logger) (*guard.Guard, error) {
	if !set.Bound() {
		return nil, schemas.BadInput("--project", "an HTTP server needs its projects named, and the working directory is in none", "pass --project DIR, or --named NAME=DIR for each")
	}
	if f.sessionIdle < time.Second {
		return nil, schemas.BadInput("--session-idle", "it is under a second", "give a time such as 30m")
	}
	gate, err := guard.Listen(f.http)
	if err != nil {
		return nil, err
	}
	access := "with no token"
	if !f.http.NoAuth {
		access = "with the bearer token in " + gate.Token.Source
	}
	log.Info(fmt.Sprintf("serving %s at %s%s %s", strings.Join(set.Names(), ", "), gate.URL(), server.Endpoint, access))
	if !gate.Loopback() {
		log.Warn("other machines can reach this address, and the traffic is not encrypted")
	}
	return gate, nil
}

func namedProjects(pairs []string) (map[string]string, error) {
	named := map[string]string{}
	for _, pair := range pairs {
		name, dir, _ := strings.Cut(pair, "=")
		switch {
		case dir == "" || !schemas.PortableID(name):
			return nil, schemas.BadInput("--named", fmt.Sprintf("%q is not NAME=DIR", pair), "give a name of letters, digits, '-', '_' and '.', then '=' and the folder")
		case named[name] != "":
			return nil, schemas.BadInput("--named", fmt.Sprintf("%q is given twice", name), "give each project its own name")
		}
		named[name] = dir
	}
	return named, nil
}

// untilSignal runs a server, and ends its context on SIGINT, SIGTERM or SIGHUP.
func untilSignal(ctx context.Context, run func(context.Context) error) error {
	// A client that goes away must fail a write to it, and not kill the process in the middle of another call.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	ended := make(chan error, 1)
	go func() { ended <- run(ctx) }()
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-ended:
		return err
	case <-time.After(stopGrace):
		return errors.New("stopped with calls still in flight")
	}
}
