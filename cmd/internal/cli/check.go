package cli

import (
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/runner"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/tools/checks"
)

type checkFlags struct {
	runner.Options
	task, report    string
	export, imports string
	verbose         bool
}

func init() { register(checkCommand) }

func checkCommand(a *app) *cobra.Command {
	var f checkFlags
	command := &cobra.Command{
		Use: "check [ID...]", Short: "Run approved checks, or replay them on unchanged files", GroupID: groupAgent,
		Long: "Run the approved checks: all, those named (ID or ID@TARGET), or those that a task needs to finish.\n" +
			"Each result is bound to the files that it ran on, and is what the finishing gate takes as proof.",
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringVar(&f.task, "task", "", "run the checks that task `ID` needs to finish")
	flags.BoolVarP(&f.Force, "force", "f", false, "run even what could be replayed")
	flags.IntVarP(&f.Jobs, "jobs", "j", min(max(runtime.NumCPU(), 2), 4), "run at most `N` at a time")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "show all the output that is kept")
	flags.BoolVar(&f.Transcript, "transcript", false, "run, and keep all output in .cairn/local/transcripts")
	flags.StringVar(&f.report, "report", "", "run nothing; show the matrix in `FORMAT` md or json")
	flags.StringVar(&f.export, "export", "", "afterwards write the observations on the present files to `FILE`, or -")
	flags.StringVar(&f.imports, "import", "", "run nothing; take the observations in `FILE`, or -, that match the present files")
	command.Args = func(_ *cobra.Command, names []string) error { return f.validate(names, a.asJSON) }
	a.reports(command, func(c call) (output, error) { return a.check(c, f) })
	for _, other := range []string{"force", "transcript", "import", "json"} {
		command.MarkFlagsMutuallyExclusive("report", other)
	}
	for _, other := range []string{"force", "transcript", "export", "task"} {
		command.MarkFlagsMutuallyExclusive("import", other)
	}

	return command
}

func (a *app) check(c call, f checkFlags) (output, error) {
	s := c.Project.Snapshot()
	if f.imports != "" {
		return importObservations(s, f.imports)
	}
	choice, err := checks.Choose(s, c.args, f.task)
	if err != nil {
		return output{}, err
	}
	var out output
	if f.report != "" {
		a.asJSON = f.report == "json"
		report := checks.Report(s, choice)
		out = output{report, matrix.Markdown(report), holdIf(!report.Ready)}
	} else {
		progress := a.asides()
		if f.export == "-" {
			progress = os.Stderr
		}
		out = f.run(c.ctx, s, choice, progress)
	}
	if f.export != "" {
		err = exportObservations(checks.Export(c.Project.Snapshot(), choice), f.export)
	}
	return out, err
}

func (f checkFlags) validate(names []string, asJSON bool) error {
	switch {
	case len(names) > 0 && (f.task != "" || f.imports != ""):
		return schemas.BadInput("ID", "it cannot go with --task or --import", "give one or the other")
	case f.Jobs < 1:
		return schemas.BadInput("--jobs", "it is under 1", "give how many may run at a time")
	case !slices.Contains([]string{"", "md", "json"}, f.report):
		return schemas.BadInput("--report", fmt.Sprintf("%q is not a format", f.report), "use md or json")
	case f.export == "-" && (asJSON || f.report != ""):
		return schemas.BadInput("--export", "standard output is already taken", "name a file")
	}
	return nil
}
