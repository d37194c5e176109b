package matrix

import (
	"fmt"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Markdown renders a report for a terminal, a pull request or a CI summary.
func Markdown(report schemas.Matrix) string {
	var out strings.Builder
	line := func(format string, args ...any) { fmt.Fprintf(&out, format+"\n", args...) }
	verdict := "not ready"
	if report.Ready {
		verdict = "ready"
	}
	line("# Checks: %s\n", verdict)
	line("Coverage: %s. Compared: %s. Not compared: %s.\n", report.Coverage, strings.Join(Compared, ", "), strings.Join(report.NotCompared, ", "))
	if len(report.Unapproved) > 0 {
		line("Not approved, so neither run nor counted: %s.\n", cells(report.Unapproved...))
	}
	for _, why := range report.Withheld {
		line("Cannot run: %s.\n", cells(why))
	}
	if len(report.Cases) > 0 {
		line("| Case | Command | Expects | Required | State | Detail | Evidence | Replay key |\n|---|---|---|---|---|---|---|---|")
	}
	for _, row := range report.Cases {
		line("| %s | %s | %s | %t | %s | %s | %.12s | %.12s |", cells(row.Case), cells(row.Command), row.Expect, row.Required, row.State, cells(row.Detail), row.Evidence, row.ReplayKey)
	}

	line("\n## Invariants\n")
	for _, invariant := range report.Invariants {
		switch {
		case invariant.Holds:
			line("- [x] %s", invariant.Text)
		case len(invariant.BrokenBy) == 0:
			line("- [ ] %s", invariant.Text)
		default:
			line("- [ ] %s: not %s", invariant.Text, cells(invariant.BrokenBy...))
		}
	}

	line("\n## Schedule\n\nAbout %s one after another, going by past runs.\n", milliseconds(report.EstimatedMs))
	for i, batch := range report.Schedule {
		line("%d. %s (%s)", i+1, cells(batch.Cases...), milliseconds(batch.EstimatedMs))
	}

	history := report.History
	line("\n## History\n")
	line("- Added: %s\n- Removed: %s\n- Regressed: %s\n- Recovered: %s\n- Flaky: %s",
		cells(history.Added...), cells(history.Removed...), cells(history.Regressed...), cells(history.Recovered...), cells(history.Flaky...))

	if len(report.Hints) > 0 {
		line("\n## Hints\n")
	}
	for _, hint := range report.Hints {
		line("- %s does not declare %s, but its command has: %s", cells(hint.Case), hint.Capability, cells(hint.Word))
	}
	return out.String()
}

// cells joins stored text so that it can neither leave its table cell nor become markup.
func cells(texts ...string) string {
	if len(texts) == 0 {
		return "none"
	}
	return strings.NewReplacer(`\`, `\\`, "|", `\|`, "<", `\<`, "[", `\[`, "*", `\*`, "`", "\\`").Replace(plain.Line(strings.Join(texts, ", ")))
}

func milliseconds(ms int64) time.Duration { return time.Duration(ms) * time.Millisecond }
