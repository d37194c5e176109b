package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/tools/doctor"
)

func init() { register(doctorCommand) }

func doctorCommand(a *app) *cobra.Command {
	var fix bool
	command := &cobra.Command{
		Use: "doctor", Short: "Check every record and all of history", GroupID: groupOwner, Args: cobra.NoArgs,
		Long: "Check the set-up, every record, the contract and every chain of history. Exits with 1 on a fault; a warning leaves it at 0.",
	}
	command.Flags().BoolVar(&fix, "fix", false, "repair what is derived or managed, and merge conflicted tasks; a person's edit is never overwritten")
	return a.reports(command, func(c call) (output, error) {
		run := doctor.Examine
		if fix {
			run = doctor.Fix
		}
		diagnosis := run(c.ctx, c.Project)
		return output{diagnosis, diagnosisText(diagnosis), holdIf(len(diagnosis.Faults) > 0)}, nil
	})
}

func diagnosisText(diagnosis schemas.Diagnosis) string {
	var text strings.Builder
	for _, done := range diagnosis.Fixed {
		fmt.Fprintf(&text, "fixed    %s\n", plain.Line(done))
	}
	list := func(label string, problems []schemas.Problem) {
		for _, problem := range problems {
			fmt.Fprintf(&text, "%-8s %s: %s\n", label, plain.Line(problem.Path), plain.Line(problem.Cause))
			if problem.Fix != "" {
				fmt.Fprintf(&text, "         Fix: %s\n", plain.Line(problem.Fix))
			}
		}
	}
	list("fault", diagnosis.Faults)
	list("warning", diagnosis.Warnings)
	health := diagnosis.ProjectHealth
	fmt.Fprintf(&text, "Records: %d. Revisions: %d. Faults: %d. Warnings: %d.\n", diagnosis.Records, diagnosis.Revisions, len(diagnosis.Faults), len(diagnosis.Warnings))
	fmt.Fprintf(&text, "Health: %s. Contract: %s.", health.Status, health.Contract)
	if health.Status == schemas.HealthNotSetUp {
		fmt.Fprintf(&text, "\nNote: %s; %s.", health.Detail, health.Fix)
	}
	return text.String()
}
