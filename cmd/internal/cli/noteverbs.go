package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/review"
)

// noteVerbs are the subcommands of `cairn knowledge` and of `cairn deadends`.
type noteVerbs struct {
	*app
	kind schemas.Kind
	noun string
}

func (v noteVerbs) command(name, short string) *cobra.Command {
	return &cobra.Command{Use: name + " ID", Short: fmt.Sprintf(short, v.noun), Args: cobra.ExactArgs(1)}
}

// verb is a subcommand that acts on the named note, as it is shown now.
func (v noteVerbs) verb(name, short string, act func(context.Context, *store.Project, schemas.Waiting) error) *cobra.Command {
	return v.acts(v.command(name, short), func(c call) error {
		shown, err := review.ShowNamed(c.Project.Snapshot(), c.arg(), v.kind)
		if err != nil {
			return err
		}
		return act(c.ctx, c.Project, shown)
	})
}

func (v noteVerbs) show() *cobra.Command {
	return v.reports(v.command("show", "Show a %s with the code that it cites"), func(c call) (output, error) {
		shown, err := review.ShowNamed(c.Project.Snapshot(), c.arg(), v.kind)
		return output{value: shown, text: review.Text(shown)}, err
	})
}

func (v noteVerbs) pin() *cobra.Command {
	var who person
	var refs []string
	command := v.verb("pin", "Pin a %s again, to the text that stands there now", func(ctx context.Context, project *store.Project, shown schemas.Waiting) (err error) {
		for i, ref := range refs {
			file := citeref.Path(ref)
			refs[i] = strings.Replace(ref, file, v.fromHere(file), 1)
		}
		if len(refs) > 0 {
			if shown, err = review.ShowWithCites(project.Snapshot(), shown.Ref, refs); err != nil {
				return err
			}
		}
		fmt.Println(review.Text(shown))
		if err := who.confirm("Does it hold for this text?"); err != nil {
			return err
		}
		if err := review.Repin(ctx, project, shown.Ref, shown.Digest, refs, who.by, who.via()); err != nil {
			return err
		}
		return printOutcome(shown.Ref, "pinned")
	})
	who.addFlags(command)
	command.Flags().StringArrayVar(&refs, "cite", nil, "cite this `REF` in place of the present ones; repeatable")
	return command
}

func (v noteVerbs) edit() *cobra.Command {
	var text string
	command := v.verb("edit", "Change a %s's text, which makes it a candidate again", func(ctx context.Context, project *store.Project, shown schemas.Waiting) (err error) {
		if text == "" {
			if text, err = editText(shown.Text); err != nil {
				return err
			}
		}
		if err := review.Edit(ctx, project, shown.Ref, shown.Digest, text); err != nil {
			return err
		}
		if shown, err = review.Show(project.Snapshot(), shown.Ref); err != nil {
			return err
		}
		return printText(review.Text(shown))
	})
	command.Flags().StringVar(&text, "text", "", "the new `TEXT` (default: open $VISUAL or $EDITOR)")
	return command
}

func (v noteVerbs) promote() *cobra.Command {
	var who person
	command := v.verb("promote", "Make a %s an approved rule of the contract", func(ctx context.Context, project *store.Project, shown schemas.Waiting) error {
		fmt.Println(review.Text(shown))
		if err := who.confirm("Make it a rule?"); err != nil {
			return err
		}
		return promoteNote(ctx, project, shown, &who)
	})
	who.addFlags(command)
	return command
}

func promoteNote(ctx context.Context, project *store.Project, shown schemas.Waiting, who *person) error {
	rule, err := review.Promote(ctx, project, shown.Ref, shown.Digest, who.by, who.via())
	if err != nil {
		return err
	}
	return printOutcome(shown.Ref, "promoted to "+rule.Name())
}

const deleteQuestion = "Delete it for good, from Cairn's history and index too?"

func (v noteVerbs) delete() *cobra.Command {
	var who person
	command := v.command("delete", "Delete a %s for good, from the history and the index too")
	command.Flags().BoolVarP(&who.yes, "yes", "y", false, "do not ask")
	who.addName(command)
	_ = command.Flags().MarkDeprecated("by", "a deletion records no name") // It fails only for an unknown flag.
	return v.acts(command, func(c call) error {
		s := c.Project.Snapshot()
		if ref, gone := review.FindInHistory(s, c.arg(), v.kind); gone {
			if err := who.confirm("Its file is gone. " + deleteQuestion); err != nil {
				return err
			}
			if err := review.Forget(c.ctx, c.Project, ref); err != nil {
				return err
			}
			return printOutcome(ref, deleted)
		}
		shown, err := review.ShowNamed(s, c.arg(), v.kind)
		if err != nil {
			return err
		}
		fmt.Println(review.Text(shown))
		if err := who.confirm(deleteQuestion); err != nil {
			return err
		}
		return deleteNote(c.ctx, c.Project, shown)
	})
}

const deleted = "deleted. Commits that hold its file still do."

func deleteNote(ctx context.Context, project *store.Project, shown schemas.Waiting) error {
	if err := review.Delete(ctx, project, shown.Ref, shown.Digest); err != nil {
		return err
	}
	return printOutcome(shown.Ref, deleted)
}

func printOutcome(ref schemas.Ref, outcome string) error {
	return printText(plain.Line(ref.Name() + ": " + outcome))
}
