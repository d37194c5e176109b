package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
)

func init() { register(restoreCommand) }

// restoring is one run of `cairn restore`.
type restoring struct {
	revision      int
	worktree      string
	list, dismiss bool

	refs   []schemas.Ref
	result schemas.RestoreResult
}

func restoreCommand(a *app) *cobra.Command {
	var r restoring
	var asJSON bool
	command := &cobra.Command{
		Use: "restore [ID...]", Short: "Bring back lost work, or an earlier revision", GroupID: groupOwner,
		Long: "With no ID, bring back all uncommitted work that a clean, a reset, a stash or a removed worktree took away.\n" +
			"With IDs, put those records back as history last knew them. What a restore replaces stays in history.",
	}
	command.Flags().IntVar(&r.revision, "revision", 0, "go back to revision `N` of one record, as numbered by cairn log")
	command.Flags().StringVar(&r.worktree, "worktree", "", "only the work of the removed worktree `NAME`")
	command.Flags().BoolVar(&r.list, "list", false, "show the lost work, and change nothing")
	command.Flags().BoolVar(&r.dismiss, "dismiss", false, "stop reporting the lost work; it stays in history")
	command.Flags().BoolVar(&asJSON, "json", false, "print the result as JSON")
	command.MarkFlagsMutuallyExclusive("revision", "list", "dismiss")
	command.MarkFlagsMutuallyExclusive("revision", "worktree")

	command.RunE = func(command *cobra.Command, args []string) error {
		if command.Flags().Changed("revision") && (len(args) != 1 || r.revision < 1) {
			return schemas.BadInput("--revision", "it needs one record and a number from 1", "take both from `cairn log`")
		}
		project, err := a.project()
		if err != nil {
			return err
		}
		for _, name := range args {
			ref, err := project.Snapshot().History.RecordNamed(name)
			if err != nil {
				return err
			}
			r.refs = append(r.refs, ref)
		}
		r.result = schemas.RestoreResult{Action: r.action(), Records: []schemas.LostRecord{}}
		lost, err := r.find(project.Snapshot())
		if r.list {
			for _, work := range lost {
				r.result.Records = append(r.result.Records, work.LostRecord)
			}
		} else if err == nil && len(lost)+len(r.refs) > 0 {
			err = project.Write(command.Context(), r.apply)
		}
		switch {
		case err != nil && len(r.result.Records) > 0:
			return fmt.Errorf("after %d records were %s: %w", len(r.result.Records), r.result.Action, err)
		case err != nil:
			return err
		case asJSON:
			return printJSON(r.result)
		}
		return printText(r.text())
	}
	return command
}

func (r *restoring) action() string {
	switch {
	case r.list:
		return "listed"
	case r.dismiss:
		return "dismissed"
	default:
		return "restored"
	}
}

// find gives the lost work that was asked for, oldest first, so that the newest of one record wins.
func (r *restoring) find(s *store.Snapshot) ([]store.Lost, error) {
	if r.revision != 0 {
		return nil, nil
	}
	lost, err := s.History.Lost()
	lost = slices.DeleteFunc(lost, func(work store.Lost) bool {
		return len(r.refs) > 0 && !slices.Contains(r.refs, work.Ref) || r.worktree != "" && work.Worktree != r.worktree
	})
	slices.SortStableFunc(lost, func(a, b store.Lost) int { return a.At.Compare(b.At) })
	return lost, err
}

// apply searches again, since another process may have written before the lock was taken.
func (r *restoring) apply(tx *store.Tx) error {
	defer func() { r.result.Notices = slices.Compact(tx.Notices) }()
	lost, err := r.find(tx.Snapshot)
	if err != nil {
		return err
	}
	settle := tx.Recover
	if r.dismiss {
		settle = tx.Dismiss
	}
	for _, work := range lost {
		if err := settle(work); err != nil {
			return err
		}
		r.result.Records = append(r.result.Records, work.LostRecord)
	}
	for _, ref := range r.refs {
		if r.dismiss || r.worktree != "" || slices.ContainsFunc(lost, func(work store.Lost) bool { return work.Ref == ref }) {
			continue
		}
		if err := r.revert(tx, ref); err != nil {
			return err
		}
	}
	return nil
}

func (r *restoring) revert(tx *store.Tx, ref schemas.Ref) error {
	revision, err := tx.History.Revision(ref, r.revision)
	if err != nil {
		return err
	}
	changed, err := tx.Revert(revision)
	if changed && err == nil {
		r.result.Records = append(r.result.Records, schemas.LostRecord{Ref: ref, Revision: revision.Number, At: revision.At})
	}
	return err
}

func (r *restoring) text() string {
	var lines []string
	verb := map[string]string{"listed": "Lost", "dismissed": "Dismissed", "restored": "Restored"}[r.result.Action]
	for _, work := range r.result.Records {
		line := fmt.Sprintf("%s %s, revision %d", verb, recordName(work.Ref), work.Revision)
		if work.How != "" {
			line += " (" + plain.Line(work.Reason()) + ")"
		}
		lines = append(lines, line)
	}
	switch {
	case len(lines) > 0:
	case len(r.refs) > 0 && r.result.Action == "restored" && r.worktree == "":
		lines = append(lines, "Nothing to restore: the file is as history has it. `cairn log ID` lists earlier revisions, for --revision.")
	default:
		lines = append(lines, "No work is lost.")
	}
	return strings.Join(append(lines, r.result.Notices...), "\n")
}
