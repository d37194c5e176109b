package cli

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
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
	var all bool
	who.addFlags(command)
	command.Flags().BoolVar(&all, "all", false, "take all that waits for a verdict")
	command.GroupID = groupOwner
	command.Args = func(_ *cobra.Command, ids []string) error {
		if all == (len(ids) > 0) {
			return schemas.BadInput("ID", "give ids or --all, and not both", "`cairn review` shows what waits")
		}
		return nil
	}
	return a.reports(command, func(c call) (output, error) {
		shown, err := review.ShowForVerdict(c.Project.Snapshot(), c.args)
		if err != nil {
			return output{}, err
		}
		for _, record := range shown {
			fmt.Fprintln(a.asides(), review.Text(record))
		}
		choices, err := review.ChooseAll(shown, approve, all)
		if err == nil && len(choices) > 0 {
			err = who.confirm(fmt.Sprintf("%s %s?", verb, plain.Counted(len(choices), "record")))
		}
		if err != nil {
			return output{}, err
		}
		settled, err := review.Settle(c.ctx, c.Project, choices, who.by, who.via())
		text := settledText(settled, who.via())
		if err != nil {
			fmt.Fprint(a.asides(), text)
			return output{}, err
		}
		result := &schemas.Verdicts{Settled: settled, Left: len(shown) - len(choices)}
		if result.Left > 0 {
			fmt.Fprintf(os.Stderr, "%s could not be approved; the cause is shown with each.\n", plain.Counted(result.Left, "record"))
		}
		if len(shown) == 0 {
			text = "Nothing waits for a verdict."
		}
		return output{result, text, holdIf(result.Left > 0)}, nil
	})
}

func settledText(settled []schemas.Settled, via string) string {
	var text strings.Builder
	for _, record := range settled {
		text.WriteString(plain.Line(record.Name()) + ": " + record.Status)
		if via == schemas.ViaUnattended {
			text.WriteString(" (unattended)")
		}
		text.WriteByte('\n')
	}
	return text.String()
}
