package cli

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools"
	"github.com/cairn/cairn/tools/review"
)

func init() {
	register(func(a *app) *cobra.Command {
		return a.verdictCommand(true, "Approve", &cobra.Command{
			Use: "approve ID... | --all", Short: "Approve rules, notes, dead ends and transfers",
			Long: "Shows each record, asks once, and approves exactly what was shown. A stale note or a drifted rule is\n" +
				"pinned to the text that stands there now. A task's id accepts its pending transfer.",
		})
	})
	register(func(a *app) *cobra.Command {
		return a.verdictCommand(false, "Reject", &cobra.Command{
			Use: "reject ID... | --all", Short: "Reject rules, notes, dead ends and transfers",
			Long: "Shows each record and asks once. A note leaves the results, a rule is deprecated, a deleted rule stays\n" +
				"deleted, and a task's pending transfer is declined.",
		})
	})
}

func (a *app) verdictCommand(approve bool, verb string, command *cobra.Command) *cobra.Command {
	var who person
	var all, asJSON bool
	who.addFlags(command)
	command.Flags().BoolVar(&all, "all", false, "take all that waits for a verdict")
	command.Flags().BoolVar(&asJSON, "json", false, "print what was settled as JSON, and the records to standard error")
	command.GroupID = groupOwner
	command.RunE = func(command *cobra.Command, ids []string) error {
		if all == (len(ids) > 0) {
			return schemas.BadInput("ID", "give ids or --all, and not both", "`cairn review` shows what waits")
		}
		project, err := a.project()
		if err != nil {
			return err
		}
		shown, err := selectRecords(project.Snapshot(), ids)
		if err != nil {
			return err
		}
		display := os.Stdout
		if asJSON {
			display = os.Stderr
		}
		var verdicts []review.Verdict
		for _, record := range shown {
			fmt.Fprintln(display, review.Text(record))
			if blocked := approve && record.Obstacle != ""; !blocked {
				verdicts = append(verdicts, review.Verdict{Ref: record.Ref, Approve: approve, ShownDigest: record.Digest})
			} else if !all {
				return fmt.Errorf("%s cannot be approved: %s", review.Name(record.Ref), record.Obstacle)
			}
		}
		if len(verdicts) > 0 {
			if err := who.confirm(fmt.Sprintf("%s %s?", verb, plain.Counted(len(verdicts), "record"))); err != nil {
				return err
			}
		}
		settled, err := review.Settle(command.Context(), project, verdicts, who.by, who.via())
		if err != nil {
			printSettled(settled, who.via())
			return err
		}
		return reportVerdicts(settled, len(shown)-len(verdicts), who.via(), asJSON)
	}
	return command
}

// selectRecords shows the named records or, with no names, all that a yes or a no can settle.
func selectRecords(s *store.Snapshot, names []string) ([]schemas.Waiting, error) {
	if len(names) == 0 {
		return review.ShowAll(s, slices.DeleteFunc(review.Pending(s), func(place schemas.Queued) bool { return place.Decision != "" })), nil
	}
	var shown []schemas.Waiting
	seen := map[schemas.Ref]bool{}
	for _, name := range names {
		record, err := showNamed(s, name)
		if err != nil {
			return nil, err
		}
		if !seen[record.Ref] {
			seen[record.Ref], shown = true, append(shown, record)
		}
	}
	return shown, nil
}

func showNamed(s *store.Snapshot, name string, kinds ...schemas.Kind) (schemas.Waiting, error) {
	ref, err := review.Find(s, name, kinds...)
	if err != nil {
		return schemas.Waiting{}, err
	}
	return review.Show(s, ref)
}

func reportVerdicts(settled []schemas.Settled, left int, via string, asJSON bool) (err error) {
	switch {
	case asJSON:
		err = printJSON(struct {
			Settled []schemas.Settled `json:"settled"`
			Left    int               `json:"left"`
		}{append([]schemas.Settled{}, settled...), left})
	case len(settled)+left == 0:
		fmt.Println("Nothing waits for a verdict.")
	default:
		printSettled(settled, via)
	}
	if err == nil && left > 0 {
		fmt.Fprintf(os.Stderr, "%s could not be approved; the cause is shown with each.\n", plain.Counted(left, "record"))
		return exitCode(tools.ExitHold)
	}
	return err
}

func printSettled(settled []schemas.Settled, via string) {
	for _, record := range settled {
		line := plain.Line(review.Name(record.Ref)) + ": " + record.Status
		if via == schemas.ViaUnattended {
			line += " (unattended)"
		}
		fmt.Println(line)
	}
}
