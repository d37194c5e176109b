package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

const (
	tasksPrinted    = 20
	problemsPrinted = 5
	checksPrinted   = 20
)

// waits names the places of the owner's queue, in its order.
var waits = []struct{ why, noun string }{
	{schemas.WaitDecision, "open decision"}, {schemas.WaitTransfer, "pending transfer"},
	{schemas.WaitEdited, "edited rule"}, {schemas.WaitDrifted, "drifted rule"}, {schemas.WaitDeleted, "deleted rule"},
	{schemas.WaitLapsed, "lapsed scope"}, {schemas.WaitProposed, "proposed rule"}, {schemas.WaitStale, "stale note"}, {schemas.WaitCandidate, "candidate"},
}

// Text is a status for a terminal.
func Text(status schemas.Status) string {
	var out strings.Builder
	row := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&out, "%-10s %s\n", label, plain.Line(value))
		}
	}
	checks := slices.Clone(status.Checks)
	slices.SortStableFunc(checks, func(a, b schemas.CaseState) int { return failuresFirst(a) - failuresFirst(b) })
	for _, check := range checks[:min(len(checks), checksPrinted)] {
		row("Check", check.Case+": "+policy.StateWords(check.State))
	}
	if more := len(checks) - checksPrinted; more > 0 {
		row("", fmt.Sprintf("and %d more; `cairn check --report json` lists all", more))
	}
	health := status.ProjectHealth
	row("Health", plain.Joined(": ", health.Status, health.Detail))
	row("", plain.Labelled("Fix: ", health.Fix))
	for _, problem := range status.Problems[:min(len(status.Problems), problemsPrinted)] {
		row("Problem", problem.Error())
	}
	if more := len(status.Problems) - problemsPrinted; more > 0 {
		row("", fmt.Sprintf("and %d more; `cairn doctor` lists all", more))
	}
	row("Git", status.Git.String())
	for i, label := range []string{"Contract", "Tasks", "Knowledge", "Dead ends"} {
		row(label, counts(status, schemas.Kinds[i]))
	}

	var waiting []string
	for _, wait := range waits {
		if count := status.Waiting[wait.why]; count > 0 {
			waiting = append(waiting, plain.Counted(count, wait.noun))
		}
	}
	if len(waiting) == 0 {
		out.WriteString("\nNothing waits for you.\n")
	} else {
		fmt.Fprintf(&out, "\nWaiting for you: %s.\nSettle them with `cairn review` or `cairn ui`.\n", strings.Join(waiting, ", "))
	}

	if len(status.Tasks) > 0 {
		out.WriteString("\nActive tasks\n")
	}
	shown := status.Tasks[:min(len(status.Tasks), tasksPrinted)]
	for _, t := range shown {
		state := plain.Joined(", ", t.Status, plain.Labelled("held by ", t.Holder), plain.Labelled("role ", t.Role), plain.Labelled("in worktree ", t.Worktree), Saved(t.TaskSummary))
		fmt.Fprintf(&out, "  %s [%s]\n    Title: %s\n", plain.Line(t.ID), plain.Line(state), plain.Line(t.Title))
		if len(t.Causes) > 0 {
			fmt.Fprintf(&out, "    Held: %s\n", plain.Line(plain.Some(t.Causes, 3)))
		}
		if t.NextAction != "" {
			fmt.Fprintf(&out, "    Next: %s\n", plain.Line(t.NextAction))
		}
		if len(t.Causes) == 0 && len(t.Awaiting) > 0 {
			fmt.Fprintf(&out, "    Awaits: %s\n", plain.Line(plain.Some(t.Awaiting, 3)))
		}
	}
	if more := len(status.Tasks) - len(shown) + status.MoreTasks; more > 0 {
		fmt.Fprintf(&out, "  and %d more; `cairn ui` lists all\n", more)
	}
	return out.String()
}

func failuresFirst(check schemas.CaseState) int {
	if check.State == matrix.Unmet {
		return 0
	}
	return 1
}

// Saved words a task's age.
func Saved(t schemas.TaskSummary) string {
	if t.Idle != nil && *t.Idle < time.Minute {
		return "saved just now"
	}
	return task.Saved(t.Age)
}

func counts(status schemas.Status, kind schemas.Kind) string {
	var parts []string
	for _, name := range Statuses(kind) {
		if count := status.Records[kind.Dir()][name]; count > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", count, name))
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "none")
}
