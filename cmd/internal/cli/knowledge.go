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
	register(func(a *app) *cobra.Command { return a.notesCommand(schemas.KindNote, "note") })
	register(func(a *app) *cobra.Command { return a.notesCommand(schemas.KindDeadend, "dead end") })
}

func (a *app) notesCommand(kind schemas.Kind, noun string) *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use: kind.Dir(), Short: fmt.Sprintf("List the verified %ss; show, pin, edit, promote or delete one", noun),
		GroupID: groupOwner, Args: cobra.NoArgs,
	}
	command.Flags().BoolVar(&all, "all", false, "also list candidates, and those rejected or superseded")
	verbs := noteVerbs{a, kind, noun}
	command.AddCommand(verbs.show(), verbs.pin(), verbs.edit(), verbs.promote(), verbs.delete())
	return a.reports(command, func(c call) (output, error) {
		list, problems := review.Notes(c.Project.Snapshot(), kind, all)
		for _, problem := range problems {
			fmt.Fprintln(os.Stderr, "cairn: not listed:", plain.Line(problem.Error()))
		}
		return output{value: list, text: notesText(list.Results, list.Hidden, noun)}, nil
	})
}

func notesText(entries []schemas.Entry, hidden int, noun string) string {
	out := new(strings.Builder)
	for _, entry := range entries {
		fmt.Fprintf(out, "%s [%s, %s]\n%s\n", plain.Line(entry.ID), entry.Status, entry.Freshness, plain.Quote(entry.Text, "  "))
		for _, place := range entry.Cites {
			fmt.Fprintf(out, "  cites %s\n", plain.Line(place))
		}
		if entry.Remark != "" {
			fmt.Fprintf(out, "  %s\n", plain.Line(entry.Remark))
		}
		fmt.Fprintln(out)
	}
	if hidden > 0 {
		fmt.Fprintf(out, "%s; --all lists %d more, and `cairn review` walks the candidates.\n", plain.Counted(len(entries), "verified "+noun), hidden)
	} else {
		fmt.Fprintf(out, "%s.\n", plain.Counted(len(entries), noun))
	}
	return out.String()
}
