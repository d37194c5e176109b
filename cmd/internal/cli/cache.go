package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/runner"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/results"
)

// shortID is enough of an entry's id to type.
const shortID = 12

func init() { register(cacheCommand) }

func cacheCommand(a *app) *cobra.Command {
	var asJSON bool
	with := func(do func(context.Context, *store.Snapshot, []string, bool) error) func(*cobra.Command, []string) error {
		return func(command *cobra.Command, args []string) error {
			project, err := a.project()
			if err != nil {
				return err
			}
			return do(command.Context(), project.Snapshot(), args, asJSON)
		}
	}
	command := &cobra.Command{Use: "cache", Short: "List, explain or clear cached results", GroupID: groupOwner, Args: cobra.NoArgs, RunE: with(listCache)}
	command.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	command.AddCommand(
		&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List this worktree's results, the last used first", Args: cobra.NoArgs, RunE: with(listCache)},
		&cobra.Command{Use: "explain CHECK|ENTRY", Short: "Show what goes into a check's key, or what an entry rests on", Args: cobra.ExactArgs(1), RunE: with(explainCache)},
		&cobra.Command{Use: "clear [CHECK|NAMESPACE|ENTRY...]", Short: "Remove these results from this worktree, or all of them", RunE: with(clearCache)},
	)
	return command
}

func listCache(_ context.Context, s *store.Snapshot, _ []string, asJSON bool) error {
	cache := s.Checks.Results().Own
	listing, err := cache.List()
	if err != nil {
		return err
	}
	if asJSON {
		return printJSON(listing)
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	if len(listing.Entries) > 0 {
		fmt.Fprintln(table, "ENTRY\tKIND\tOF\tSTATE\tUSED")
	}
	for _, entry := range listing.Entries {
		fmt.Fprintf(table, "%.*s\t%s\t%s\t%s\t%s\n", shortID, plain.Line(entry.ID), entry.Kind, plain.Cut(plain.Line(cmp.Or(entry.Of, "-")), 60),
			plain.Line(entry.State+matrix.From(entry.Origin)), entry.Used.Local().Format(time.DateTime))
	}
	_ = table.Flush()
	return printText(text.String() + fmt.Sprintf("%s. With histories and file stamps, %.1f of %d MiB.", plain.Counted(len(listing.Entries), "result"), float64(listing.Bytes)/(1<<20), listing.Limit>>20))
}

// entriesNamed finds entries by the start of their id, or by their check, case or namespace.
func entriesNamed(listing results.Listing, name string) ([]results.Entry, error) {
	const shortestID = 6
	found := slices.DeleteFunc(slices.Clone(listing.Entries), func(entry results.Entry) bool {
		return entry.Of != name && !strings.HasPrefix(entry.Of, name+"@") && (len(name) < shortestID || !strings.HasPrefix(entry.ID, name))
	})
	if len(found) == 0 {
		return nil, schemas.BadInput("ENTRY", fmt.Sprintf("nothing in the cache is called %q", name), "`cairn cache list` shows what there is")
	}
	return found, nil
}

func clearCache(_ context.Context, s *store.Snapshot, names []string, asJSON bool) error {
	cache := s.Checks.Results().Own
	listing, err := cache.List()
	if err != nil {
		return err
	}
	var chosen []results.Entry
	for _, name := range names {
		found, err := entriesNamed(listing, name)
		if err != nil {
			return err
		}
		chosen = append(chosen, found...)
	}
	if len(names) == 0 {
		chosen, err = listing.Entries, cache.Clear()
	} else {
		err = cache.Remove(chosen)
	}
	switch {
	case err != nil:
		return err
	case asJSON:
		return printJSON(struct {
			Removed int `json:"removed"`
		}{len(chosen)})
	}
	return printText("Removed " + plain.Counted(len(chosen), "result") + " from this worktree.")
}

func explainCache(ctx context.Context, s *store.Snapshot, args []string, asJSON bool) error {
	judge := matrix.NewJudge(s.Facts())
	if nodes, err := judge.Named("CHECK", args[0]); err == nil {
		return explainCases(ctx, s, judge, nodes, asJSON)
	} else if s.Contract().Item(args[0]) != nil {
		return err
	}
	cache := s.Checks.Results()
	listing, err := cache.Own.List()
	if err != nil {
		return err
	}
	entries, err := entriesNamed(listing, args[0])
	if err != nil {
		return err
	}
	explained := cache.Explain(entries[0])
	if asJSON {
		return printJSON(explained)
	}
	lines := []string{
		fmt.Sprintf("%s %s of %s: %s%s", explained.Kind, explained.ID, cmp.Or(explained.Of, "no namespace"), explained.State, matrix.From(explained.Origin)),
		"made: " + explained.At.Local().Format(time.DateTime),
		fmt.Sprintf("inputs: %s, %d files: %s", cmp.Or(explained.Inputs, "none"), explained.Files, plain.Some(explained.Names, 10)),
	}
	if explained.Now != nil {
		lines = append(lines, "since then: "+matrix.ChangedFiles(*explained.Now)+" changed")
	}
	return printLines(lines)
}

func explainCases(ctx context.Context, s *store.Snapshot, judge *matrix.Judge, nodes []*matrix.Node, asJSON bool) error {
	var explained []runner.Explanation
	var lines []string
	for _, node := range nodes {
		standing := judge.Standing(node)
		e, err := runner.New(s, runner.Options{}, nil).Explain(ctx, standing)
		if err != nil {
			return err
		}
		explained = append(explained, e)
		verdict := "would be replayed"
		if !e.Replays {
			verdict = "would run, since " + e.WhyNot
		}
		lines = append(lines, e.Case+" "+verdict,
			"- gate: "+standing.Detail,
			"- definition: "+e.Definition,
			fmt.Sprintf("- inputs: %s, %d files of %s", e.Inputs, e.Files, cmp.Or(strings.Join(node.Inputs, " "), "the whole worktree")),
			"- providers: "+cmp.Or(e.Providers, "none"),
			fmt.Sprintf("- executable: %s %s", cmp.Or(e.Runtime.Executable, "none"), e.Program),
			fmt.Sprintf("- environment: %s of %s", e.Runtime.Environment, strings.Join(e.Variables, " ")),
			"- platform: "+e.Runtime.Platform,
			"- replay key: "+e.ReplayKey)
	}
	if asJSON {
		return printJSON(struct {
			Cases []runner.Explanation `json:"cases"`
		}{explained})
	}
	return printLines(lines)
}

func printLines(lines []string) error {
	for i, line := range lines {
		lines[i] = plain.Line(line)
	}
	return printText(strings.Join(lines, "\n"))
}
