package cli

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/runner"
	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

type checkFlags struct {
	runner.Options
	task, report    string
	export, imports string
	verbose, asJSON bool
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
	flags.BoolVar(&f.asJSON, "json", false, "print the results as JSON")
	flags.StringVar(&f.report, "report", "", "run nothing; show the matrix in `FORMAT` md or json")
	flags.StringVar(&f.export, "export", "", "afterwards write the observations on the present files to `FILE`, or -")
	flags.StringVar(&f.imports, "import", "", "run nothing; take the observations in `FILE`, or -, that match the present files")
	for _, other := range []string{"force", "transcript", "import", "json"} {
		command.MarkFlagsMutuallyExclusive("report", other)
	}
	for _, other := range []string{"force", "transcript", "export", "task"} {
		command.MarkFlagsMutuallyExclusive("import", other)
	}

	command.RunE = func(command *cobra.Command, names []string) error {
		if err := f.validate(names); err != nil {
			return err
		}
		project, err := a.project()
		if err != nil {
			return err
		}
		s := project.Snapshot()
		if f.imports != "" {
			return importObservations(s, f.imports, f.asJSON)
		}
		judge := matrix.NewJudge(s.Facts())
		chosen, err := chooseChecks(s, judge.Plan, names, f.task)
		if err != nil {
			return err
		}
		if f.report != "" {
			err = printMatrix(judge.Report(chosen.nodes), f.report, chosen)
		} else {
			err = f.run(command.Context(), s, chosen)
		}
		if f.export != "" {
			if err := exportObservations(runner.Export(judge, chosen.nodes), f.export); err != nil {
				return err
			}
		}
		return err
	}
	return command
}

func (f checkFlags) validate(names []string) error {
	switch {
	case len(names) > 0 && (f.task != "" || f.imports != ""):
		return schemas.BadInput("ID", "it cannot go with --task or --import", "give one or the other")
	case f.Jobs < 1:
		return schemas.BadInput("--jobs", "it is under 1", "give how many may run at a time")
	case !slices.Contains([]string{"", "md", "json"}, f.report):
		return schemas.BadInput("--report", fmt.Sprintf("%q is not a format", f.report), "use md or json")
	case f.export == "-" && (f.asJSON || f.report != ""):
		return schemas.BadInput("--export", "standard output is already taken", "name a file")
	}
	return nil
}

// chosenChecks is what a command line asks for.
type chosenChecks struct {
	nodes []*matrix.Node
	// withheld says of each check that belongs among them why it cannot run. Such a set never passes.
	withheld []string
	proposed []string
}

func chooseChecks(s *store.Snapshot, plan *matrix.Plan, names []string, taskID string) (chosen chosenChecks, err error) {
	for _, name := range names {
		nodes, err := plan.Named("ID", name)
		if err != nil {
			return chosen, err
		}
		chosen.nodes = append(chosen.nodes, nodes...)
	}
	if len(names) > 0 {
		return chosen, nil
	}

	written := []string{"."}
	if taskID == "" {
		chosen.nodes = plan.All()
	} else if chosen.nodes, written, err = checksOfTask(s, plan, taskID); err != nil {
		return chosen, err
	}
	for _, id := range matrix.Unapproved(s.Contract()) {
		switch item := s.Contract().Item(id); {
		case item.Standing == schemas.Proposed:
			chosen.proposed = append(chosen.proposed, id)
		case scope.Applies(item.Paths, written) || scope.Applies(item.Approval.Paths, written):
			chosen.withheld = append(chosen.withheld, id+" was edited after its approval: undo the edit, or ask the owner to review it with `cairn approve`")
		}
	}
	for _, broken := range s.Contract().Broken {
		if scope.Applies(broken.Paths, written) {
			chosen.withheld = append(chosen.withheld, broken.Problem.Error())
		}
	}
	return chosen, nil
}

func checksOfTask(s *store.Snapshot, plan *matrix.Plan, id string) (nodes []*matrix.Node, written []string, err error) {
	t, problem := s.Task(id)
	if problem != nil {
		return nil, nil, problem
	}
	if t == nil {
		return nil, nil, task.Unknown(s.Facts(), id, "leave out --task to run every check")
	}
	for _, item := range gate.Checks(s.Facts(), t) {
		nodes = append(nodes, plan.Of(item)...)
	}
	strict := s.Settings().Coverage == matrix.StrictCoverage
	changed, _ := s.Repo.ChangedSince(t.BaseCommit) // Only for naming what cannot run.
	return slices.DeleteFunc(nodes, func(node *matrix.Node) bool { return !matrix.Asked(node, strict) }), append(changed, t.WritePaths()...), nil
}
