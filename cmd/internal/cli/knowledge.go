package cli

import (
	"bufio"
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
	var all, asJSON bool
	command := &cobra.Command{
		Use: kind.Dir(), Short: fmt.Sprintf("List the verified %ss; show, pin, edit, promote or delete one", noun),
		GroupID: groupOwner, Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			project, err := a.project()
			if err != nil {
				return err
			}
			s := project.Snapshot()
			entries, hidden := review.Notes(s, kind, all)
			for _, problem := range s.Catalog.Problems() {
				if strings.HasPrefix(problem.Path+"/", schemas.Folder+"/"+kind.Dir()+"/") {
					fmt.Fprintln(os.Stderr, "cairn: not listed:", plain.Line(problem.Error()))
				}
			}
			if asJSON {
				return printJSON(struct {
					Results []schemas.Entry `json:"results"`
					Hidden  int             `json:"hidden"`
				}{entries, hidden})
			}
			return printNotes(entries, hidden, noun)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "also list candidates, and those rejected or superseded")
	command.Flags().BoolVar(&asJSON, "json", false, "print the list as JSON")
	verbs := noteVerbs{a, kind, noun}
	command.AddCommand(verbs.show(), verbs.pin(), verbs.edit(), verbs.promote(), verbs.delete())
	return command
}

func printNotes(entries []schemas.Entry, hidden int, noun string) error {
	out := bufio.NewWriter(os.Stdout)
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
	return out.Flush()
}
