package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"

	"github.com/cairn/cairn/cmd/internal/runner"
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools"
)

// exitInterrupted is what a shell reports for Ctrl-C.
const exitInterrupted = 130

// checkSummary is what `cairn check --json` prints.
type checkSummary struct {
	Passed   bool            `json:"passed"`
	Results  []runner.Result `json:"results"`
	Withheld []string        `json:"withheld,omitempty"`
	Proposed []string        `json:"proposed,omitempty"`
	Deadends []schemas.Entry `json:"deadends,omitempty"`
}

func (f checkFlags) run(ctx context.Context, s *store.Snapshot, chosen chosenChecks) error {
	var out io.Writer = os.Stdout
	if f.asJSON || f.export == "-" {
		out = os.Stderr
	}
	progress := runner.NewProgress(out, len(matrix.Schedule(chosen.nodes)))
	progress.Verbose, progress.Estimate = f.verbose, func(name string) int64 { return matrix.Estimate(s.Checks.Runs(name)) }
	ctx, stop := interruptible(ctx)
	defer stop()
	summary := checkSummary{Results: runner.New(s, f.Options, progress).Run(ctx, chosen.nodes), Withheld: chosen.withheld, Proposed: chosen.proposed}
	summary.Deadends = deadendsOf(s, summary.Results)
	verdict, code := summary.verdict()
	summary.Passed = code == tools.ExitReady

	_, _ = io.WriteString(out, deadendsText(summary.Deadends))
	for _, why := range summary.Withheld {
		fmt.Fprintln(out, "Not run:", plain.Line(why))
	}
	if len(summary.Proposed) > 0 {
		fmt.Fprintln(out, "Not run until the owner approves them with `cairn approve`:", plain.Line(plain.Some(summary.Proposed, 10)))
	}
	fmt.Fprintln(out, verdict)
	if f.asJSON {
		if err := printJSON(summary); err != nil {
			return err
		}
	}
	return exitWith(code)
}

// verdict passes only if something was proven and nothing that applies fell short.
func (s checkSummary) verdict() (line string, code int) {
	var met, replayed, disturbed, skipped int
	var unmet []string
	for _, result := range s.Results {
		switch {
		case result.Outcome == schemas.NotApplicable:
			skipped++
		case !result.Met:
			unmet, code = append(unmet, result.Case), max(code, exitOfUnmet(result))
		case result.Replayed:
			met, replayed = met+1, replayed+1
		case len(result.Disturbed) > 0:
			met, disturbed = met+1, disturbed+1
		default:
			met++
		}
	}
	if met+len(unmet) == 0 {
		return "No approved check applies, so nothing is verified.", tools.ExitHold
	}
	parts := []string{fmt.Sprintf("%d of %d as expected", met, met+len(unmet))}
	for _, part := range []struct {
		count int
		what  string
	}{{replayed, "replayed"}, {disturbed, "on files that changed meanwhile, which is no proof"}, {skipped, "not applicable"}, {len(s.Withheld), "not run"}} {
		if part.count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", part.count, part.what))
		}
	}
	if len(unmet) > 0 {
		parts = append(parts, "see "+plain.Line(plain.Some(unmet, 10)))
	}
	if len(unmet)+len(s.Withheld) > 0 {
		return "Not passed: " + strings.Join(parts, "; ") + ".", max(code, tools.ExitHold)
	}
	return "Passed: " + strings.Join(parts, "; ") + ".", tools.ExitReady
}

func exitOfUnmet(result runner.Result) int {
	switch result.Reason {
	case schemas.ReasonCancelled:
		return exitInterrupted
	case schemas.ReasonInvalid, schemas.ReasonInputs:
		return tools.ExitBlocked
	default:
		return tools.ExitHold
	}
}

func exitWith(code int) error {
	if code == tools.ExitReady {
		return nil
	}
	return exitCode(code)
}

// interruptible ends a context on any signal that would otherwise leave a command's processes behind.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	// A reader that stops early, as head does, must not kill Cairn in the middle of a run.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT)
}

// deadendsOf finds the recorded attempts that ended in the same errors as these runs.
func deadendsOf(s *store.Snapshot, results []runner.Result) (entries []schemas.Entry) {
	for _, result := range results {
		if result.Met || result.Output+result.Stderr == "" || result.Reason == schemas.ReasonCancelled {
			continue
		}
		for _, entry := range knowledge.Warnings(s.Facts(), nil, result.Output+"\n"+result.Stderr) {
			if !slices.ContainsFunc(entries, func(known schemas.Entry) bool { return known.ID == entry.ID }) {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

func deadendsText(entries []schemas.Entry) string {
	return tools.EntriesText("Dead ends with this error", entries)
}
