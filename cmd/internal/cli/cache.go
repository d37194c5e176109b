package cli

import (
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"github.com/cairn/cairn/cmd/internal/runner"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/checks"
)

// shortID is enough of an entry's id to type.
const shortID = 12

func init() { register(cacheCommand) }

func cacheCommand(a *app) *cobra.Command {
	command := a.reports(&cobra.Command{Use: "cache", Short: "List, explain or clear cached results", GroupID: groupOwner, Args: cobra.NoArgs}, listCache)
	command.AddCommand(
		a.reports(&cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List this worktree's results, the last used first", Args: cobra.NoArgs}, listCache),
		a.reports(&cobra.Command{Use: "explain CHECK|ENTRY", Short: "Show what goes into a check's key, or what an entry rests on", Args: cobra.ExactArgs(1)}, explainCache),
		a.reports(&cobra.Command{Use: "clear [CHECK|NAMESPACE|ENTRY...]", Short: "Remove these results from this worktree, or all of them"}, clearCache),
	)
	return command
}

func listCache(c call) (output, error) {
	listing, err := checks.ListCache(c.Project.Snapshot())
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
	fmt.Fprintf(&text, "%s. With histories and file stamps, %.1f of %d MiB.", plain.Counted(len(listing.Entries), "result"), float64(listing.Bytes)/(1<<20), listing.Limit>>20)
	return output{value: listing, text: text.String()}, err
}

func clearCache(c call) (output, error) {
	cleared, err := checks.ClearCache(c.Project.Snapshot(), c.args)
	return output{value: cleared, text: "Removed " + plain.Counted(cleared.Removed, "result") + " from this worktree."}, err
}

func explainCache(c call) (output, error) {
	s := c.Project.Snapshot()
	if checks.IsItem(s, c.arg()) {
		explained, err := runner.Explain(c.ctx, s, c.arg())
		return output{value: explained, text: casesText(explained.Cases)}, err
	}
	explained, err := checks.ExplainEntry(s, c.arg())
	return output{value: explained, text: entryText(explained)}, err
}

func entryText(entry store.ExplainedEntry) string {
	lines := []string{
		fmt.Sprintf("%s %s of %s: %s%s", entry.Kind, entry.ID, cmp.Or(entry.Of, "no namespace"), entry.State, matrix.From(entry.Origin)),
		"made: " + entry.At.Local().Format(time.DateTime),
		fmt.Sprintf("inputs: %s, %d files: %s", cmp.Or(entry.Inputs, "none"), entry.Files, plain.Some(entry.Names, 10)),
	}
	if entry.Now != nil {
		lines = append(lines, "since then: "+matrix.ChangedFiles(*entry.Now)+" changed")
	}
	return linesText(lines)
}

func casesText(cases []runner.Explanation) string {
	var lines []string
	for _, e := range cases {
		would := "would be replayed"
		if !e.Replays {
			would = "would run, since " + e.WhyNot
		}
		lines = append(lines, e.Case+" "+would,
			"- gate: "+e.Gate,
			"- definition: "+e.Definition,
			fmt.Sprintf("- inputs: %s, %d files of %s", e.Inputs, e.Files, cmp.Or(strings.Join(e.Globs, " "), "the whole worktree")),
			"- providers: "+cmp.Or(e.Providers, "none"),
			fmt.Sprintf("- executable: %s %s", cmp.Or(e.Runtime.Executable, "none"), e.Program),
			fmt.Sprintf("- environment: %s of %s", e.Runtime.Environment, strings.Join(e.Variables, " ")),
			"- platform: "+e.Runtime.Platform,
			"- replay key: "+e.ReplayKey)
	}
	return linesText(lines)
}

func linesText(lines []string) string {
	for i, line := range lines {
		lines[i] = plain.Line(line)
	}
	return strings.Join(lines, "\n")
}
