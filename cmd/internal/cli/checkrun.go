package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/cairn/cairn/cmd/internal/runner"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools"
	"github.com/cairn/cairn/tools/checks"
)

// run tells of each case as it goes, and so leaves no text for the end.
func (f checkFlags) run(ctx context.Context, s *store.Snapshot, choice matrix.Choice, to io.Writer) output {
	progress := runner.NewProgress(to, len(matrix.Schedule(choice.Nodes)))
	progress.Verbose = f.verbose
	progress.Estimate = func(name string) int64 { return matrix.Estimate(s.Checks.Runs(name)) }
	ctx, stop := interruptible(ctx)
	defer stop()
	summary := runner.Run(ctx, s, choice, f.Options, progress)
	summary.Unproven = checks.Untaken(s.Project().Snapshot(), choice, summary.Results) // The commands may have changed files.
	if choice.Task != nil && len(summary.Unproven) > 0 {
		summary.Passed = false
	}

	fmt.Fprint(to, deadendsText(summary.Deadends))
	for _, why := range summary.Withheld {
		fmt.Fprintln(to, "Not run:", plain.Line(why))
	}
	if len(summary.Proposed) > 0 {
		fmt.Fprintln(to, "Not run until the owner approves them with `cairn approve`:", plain.Line(plain.Some(summary.Proposed, 10)))
	}
	for _, why := range summary.Unproven {
		fmt.Fprintln(to, "No proof from", plain.Line(why))
	}
	fmt.Fprintln(to, tallyText(matrix.Count(summary.Results, len(summary.Withheld)), len(summary.Unproven)))

	out := output{value: summary, exit: holdIf(!summary.Passed)}
	for _, result := range summary.Results {
		if result.Outcome == schemas.Unavailable {
			out.exit = max(out.exit, exitOfUnmet(result))
		}
	}
	return out
}

func tallyText(tally matrix.Tally, unproven int) string {
	total := tally.Met + len(tally.Unmet)
	if total == 0 {
		return "No approved check applies, so nothing is verified."
	}
	parts := []string{fmt.Sprintf("%d of %d as expected", tally.Met, total)}
	count := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	count(tally.Replayed, "replayed")
	count(unproven, "that the gate does not take")
	count(tally.NotApplicable, "not applicable")
	count(tally.Withheld, "not run")
	if len(tally.Unmet) > 0 {
		parts = append(parts, "see "+plain.Line(plain.Some(tally.Unmet, 10)))
	}
	if tally.Passed() && unproven > 0 {
		return "Not proven: " + strings.Join(parts, "; ") + "."
	}
	if tally.Passed() {
		return "Passed: " + strings.Join(parts, "; ") + "."
	}
	return "Not passed: " + strings.Join(parts, "; ") + "."
}

// exitInterrupted is what a shell reports for Ctrl-C.
const exitInterrupted = 130

func exitOfUnmet(result schemas.RunResult) int {
	switch result.Reason {
	case schemas.ReasonCancelled:
		return exitInterrupted
	case schemas.ReasonInvalid, schemas.ReasonInputs:
		return tools.ExitBlocked
	default:
		return tools.ExitHold
	}
}

// interruptible ends a context on any signal that would otherwise leave a command's processes behind.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	// A reader that stops early, as head does, must not kill Cairn in the middle of a run.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
}

func deadendsText(entries []schemas.Entry) string {
	return tools.EntriesText("Dead ends with this error", entries)
}
