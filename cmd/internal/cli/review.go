package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools"
	"github.com/cairn/cairn/tools/review"
)

// listedWithoutTerminal is how much of the queue is printed where nobody can be asked.
const listedWithoutTerminal = 50

func init() {
	register(func(a *app) *cobra.Command {
		var who person
		command := a.toolCommand(tools.Named("review"))
		command.GroupID, command.Short = groupOwner, "Walk through all that waits for the owner"
		command.Long = "In a terminal, shows each open decision, transfer, rule and note that waits, with the code that it cites,\n" +
			"and asks what to do. With no terminal it prints them. Ids narrow the walk.\nWith --ids, --input or --json, it is the review tool."
		who.addName(command)
		asTool := command.RunE
		asWalk := a.acts(command, func(c call) error {
			places, err := review.Queue(c.Project.Snapshot(), c.args...)
			switch {
			case err != nil:
				return err
			case len(places) == 0 && len(c.args) > 0:
				return printText("Nothing that you named waits for review. To change a verdict, use `cairn approve ID` or `cairn reject ID`.")
			case len(places) == 0:
				return printText("Nothing waits for review.")
			case !atTerminal():
				return printQueue(c.Project.Snapshot(), places)
			}
			return reviewWalk{c.Project, &who}.through(c.ctx, places)
		}).RunE
		command.RunE = func(command *cobra.Command, args []string) error {
			if slices.ContainsFunc([]string{"ids", "input", "json"}, command.Flags().Changed) {
				return asTool(command, args)
			}
			return asWalk(command, args)
		}
		return command
	})
}

func printQueue(s *store.Snapshot, places []schemas.Queued) error {
	shown := review.ShowAll(s, places[:min(len(places), listedWithoutTerminal)])
	for _, record := range shown {
		fmt.Println(review.Text(record))
	}
	return printText(fmt.Sprintf("Shown: %d of %d waiting. The owner settles them with `cairn review` in a terminal, or `cairn approve ID` and `cairn reject ID`.", len(shown), len(places)))
}

// reviewWalk takes a person through the queue. Each answer is saved as it is given.
type reviewWalk struct {
	project *store.Project
	who     *person
}

var (
	errQuit = errors.New("quit")
	errSkip = errors.New("skip")
)

func (w reviewWalk) through(ctx context.Context, places []schemas.Queued) error {
	for at := 0; at < len(places); {
		// Each is read when its turn comes, and again after each answer: it leaves once it no longer waits.
		s := w.project.Snapshot()
		shown, err := review.ShowQueued(s, places[at])
		if err != nil || shown.Why == "" {
			at++
			continue
		}
		fmt.Printf("\n(%d/%d) %s", at+1, len(places), review.Text(shown))
		if shown.Offers(schemas.VerbAnswer) {
			err = w.answer(ctx, shown)
		} else {
			err = w.choose(ctx, shown)
		}
		switch {
		case errors.Is(err, errQuit):
			at = len(places)
		case errors.Is(err, errSkip):
			at++
		case err != nil:
			fmt.Fprintln(os.Stderr, "cairn:", plain.Line(err.Error()))
		}
	}
	return printText(fmt.Sprintf("\nStill waiting: %d.", len(queue.Pending(w.project.Snapshot().Facts()))))
}

func (w reviewWalk) answer(ctx context.Context, shown schemas.Waiting) error {
	value, ok := w.who.ask("Your answer (nothing skips it, q quits):")
	switch {
	case !ok || value == "q":
		return errQuit
	case value == "":
		return errSkip
	}
	if err := review.Answer(ctx, w.project, shown.ID, shown.Decision, shown.Digest, value, w.who.by, w.who.via()); err != nil {
		return err
	}
	return printOutcome(shown.Ref, "answered")
}

// pick asks until the answer starts one of the choices. An empty one skips.
func (w reviewWalk) pick(choices []string) string {
	var prompt []string
	for _, choice := range choices {
		prompt = append(prompt, "["+choice[:1]+"]"+choice[1:])
	}
	for {
		answer, ok := w.who.ask(strings.Join(prompt, " ") + "?")
		switch at := slices.IndexFunc(choices, func(choice string) bool { return strings.HasPrefix(choice, strings.ToLower(answer)) }); {
		case !ok:
			return "quit"
		case answer == "":
			return "skip"
		case at >= 0:
			return choices[at]
		}
	}
}

func (w reviewWalk) choose(ctx context.Context, shown schemas.Waiting) error {
	switch choice := w.pick(append(shown.Verbs, "skip", "quit")); choice {
	case schemas.VerbApprove, schemas.VerbReject:
		chosen := review.Choice{Ref: shown.Ref, Approve: choice == schemas.VerbApprove, ShownDigest: shown.Digest}
		settled, err := review.Settle(ctx, w.project, []review.Choice{chosen}, w.who.by, w.who.via())
		fmt.Print(settledText(settled, w.who.via()))
		return err
	case schemas.VerbEdit:
		text, err := editText(shown.Text)
		if err != nil {
			return err
		}
		return review.Edit(ctx, w.project, shown.Ref, shown.Digest, text)
	case schemas.VerbPromote:
		return promoteNote(ctx, w.project, shown, w.who)
	case schemas.VerbDelete:
		if !w.who.agrees(deleteQuestion) {
			return nil
		}
		return deleteNote(ctx, w.project, shown)
	case "skip":
		return errSkip
	}
	return errQuit
}
