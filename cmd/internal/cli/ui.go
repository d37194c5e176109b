package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"go.uber.org/zap"

	"github.com/cairn/cairn/server"
	"github.com/cairn/cairn/server/guard"
	"github.com/cairn/cairn/server/page"
	"github.com/cairn/cairn/server/projects"
	"github.com/cairn/cairn/store/disk"
)

func init() { register(uiCommand) }

func uiCommand(a *app) *cobra.Command {
	var listen guard.Options
	var who person
	var file string
	var force bool
	command := &cobra.Command{
		Use: "ui", Short: "Serve the page where you see and settle what agents recorded", GroupID: groupOwner, Args: cobra.NoArgs,
		Long: "Serve the review page, and print its address. The address holds a token that is good until the command ends;\n" +
			"whoever has it can approve in your name.",
	}
	flags := command.Flags()
	flags.StringVar(&listen.Address, "addr", "127.0.0.1:0", "listen on `ADDR`: PORT for loopback, or HOST:PORT; port 0 takes a free one")
	flags.StringArrayVar(&listen.Hosts, "allow-host", nil, "also answer to the host `NAME`; repeatable")
	flags.StringVar(&file, "export", "", "write one static, read-only page to `FILE` (- for standard output), and serve nothing")
	flags.BoolVar(&force, "force", false, "with --export, overwrite a file that is not an earlier export")
	who.addName(command)
	for _, name := range []string{"addr", "allow-host", "by"} {
		command.MarkFlagsMutuallyExclusive("export", name)
	}
	command.RunE = func(command *cobra.Command, _ []string) error {
		if flags.Changed("export") {
			return a.exportPage(command.Context(), file, force)
		}
		return a.servePage(command.Context(), listen, who.by)
	}
	return command
}

func (a *app) servePage(ctx context.Context, listen guard.Options, by string) error {
	log := server.NewLog(os.Stderr, zap.WarnLevel)
	set, err := projects.New(projects.Options{Dir: a.dir}, log)
	if err != nil {
		return err
	}
	defer set.Close()
	project, err := set.Find(projects.Request{Roots: func() ([]string, error) { return nil, nil }})
	if err != nil {
		return err
	}
	// Never the stored token: this one is printed, and agents hold that one.
	listen.Token = guard.Token{Secret: rand.Text()}
	gate, err := guard.Listen(listen)
	if err != nil {
		return err
	}
	if !gate.Loopback() {
		log.Warn("other machines can reach this address, and the traffic is not encrypted")
	}
	return untilSignal(ctx, func(ctx context.Context) error {
		fmt.Printf("%s/?%s=%s\n", gate.URL(), page.TokenParameter, gate.Token.Secret)
		fmt.Fprintln(os.Stderr, "Open this address in a browser. Ctrl-C ends the page.")
		return gate.Serve(ctx, page.Handler(ctx, project, gate, by), zap.NewStdLog(log))
	})
}

func (a *app) exportPage(ctx context.Context, file string, force bool) error {
	if !force && file != "-" && holdsOtherWork(file) {
		return fmt.Errorf("--export: %q exists, and is not an earlier export. Fix: name another file, or add --force to overwrite it", file)
	}
	project, err := a.project()
	if err != nil {
		return err
	}
	document, err := page.Export(ctx, project)
	if err != nil {
		return err
	}
	if file == "-" {
		_, err = os.Stdout.Write(document)
		return err
	}
	if err := os.WriteFile(file, document, 0o666); err != nil {
		return fmt.Errorf("--export: cannot write %q: %s. Fix: name a file in a folder that you can write to", file, disk.Cause(err))
	}
	return printText("Wrote " + file + ". It holds the records and the code that they cite.")
}

func holdsOtherWork(file string) bool {
	info, err := os.Stat(file)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return false
	}
	data, err := os.ReadFile(file)
	return err != nil || !page.IsExport(data)
}
