package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/record"
	"github.com/cairn/cairn/tools"
	"github.com/cairn/cairn/tools/merging"
)

func init() { register(mergeCommand) }

func mergeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "merge [BASE OURS THEIRS [PATH]]", Short: "Merge a task that two branches changed", GroupID: groupOwner,
		Long: "With no arguments, merges each task that git left in conflict, as `cairn doctor --fix` does.\n" +
			"With files, it is git's merge driver (`cairn merge %O %A %B %P`), and writes the result over OURS.\n" +
			"The exit code is 1 when a conflict remains.",
		RunE: func(command *cobra.Command, args []string) error {
			switch len(args) {
			case 0:
				return a.resolveConflicts(command.Context())
			case 3, 4:
				return mergeDriver(args[0], args[1], args[2], strings.Join(args[3:], ""))
			}
			return schemas.BadInput("arguments", fmt.Sprintf("got %d", len(args)), "give none, or the files BASE OURS THEIRS")
		},
	}
}

func (a *app) resolveConflicts(ctx context.Context) error {
	project, err := a.project()
	if err != nil {
		return err
	}
	outcomes, err := merging.ResolveConflicts(ctx, project)
	if len(outcomes) == 0 && err == nil {
		return printText("No task is in conflict.")
	}
	for _, outcome := range outcomes {
		fmt.Println(outcome)
		if !outcome.Merged && err == nil {
			err = exitCode(tools.ExitHold)
		}
	}
	return err
}

// mergeDriver opens no project: git calls it while the worktree is between two commits.
func mergeDriver(base, ours, theirs, path string) error {
	var sides record.Sides
	for _, side := range []struct {
		file string
		into *[]byte
	}{{base, &sides.Base}, {ours, &sides.Ours}, {theirs, &sides.Theirs}} {
		var err error
		if *side.into, err = os.ReadFile(side.file); err != nil {
			return schemas.BadInput("arguments", fmt.Sprintf("cannot read %s: %s", side.file, disk.Cause(err)), "name three files; BASE may be empty")
		}
	}
	path = cmp.Or(path, ours)
	data, outcome := merging.Files(strings.TrimSuffix(filepath.Base(path), schemas.KindTask.Ext()), sides)
	outcome.Path = path
	if len(outcome.Remarks) > 0 {
		fmt.Fprintln(os.Stderr, "cairn:", outcome)
	}
	if outcome.Merged {
		return os.WriteFile(ours, data, 0o666) // Git's scratch file: a temporary one beside it could be left in a tracked folder.
	}
	// Git shows whatever a failed driver leaves, so leave both sides.
	store.MarkConflict(base, ours, theirs)
	return exitCode(tools.ExitHold)
}
