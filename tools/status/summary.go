package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/secrets"
)

// entriesShown keeps a summary inside the size of a pull request's description.
const entriesShown = 30

// noteChars does the same for one note. Its id leads to the rest.
const noteChars = 400

// wordsChars does the same for what the user said, which may be all the design there is.
const wordsChars = 1500

// summary writes a task for a reader. Stored text reaches it only through text and code, which keep it on one line.
type summary struct {
	strings.Builder
	text, code func(string) string
}

// TaskText is a task for a terminal.
func TaskText(report schemas.TaskReport) string {
	return (&summary{text: plain.Line, code: plain.Line}).of(report)
}

// TaskMarkdown is a task for a pull request. It leaves the machine, so what a person pasted into the record is redacted too.
func TaskMarkdown(report schemas.TaskReport) string {
	redacting := func(render func(string) string) func(string) string {
		return func(text string) string {
			text, _ = secrets.Redact(text)
			return render(text)
		}
	}
	return (&summary{text: redacting(inert), code: redacting(codeSpan)}).of(report)
}

func (s *summary) of(t schemas.TaskReport) string {
	fmt.Fprintf(s, "## %s\n\nTask %s, revision %d: %s.\n", s.text(t.Title), s.code(t.ID), t.Revision, stateOf(t))
	s.field("Asked for", t.Origin)
	s.field("Progress", t.Progress)
	s.field("Next", t.NextAction)
	s.field("Last error", t.LastError)
	s.field("Waived", t.Gate.Waiver)

	section(s, "Requirements", t.Requirements, func(r schemas.Requirement) string { return s.text(r.Text) })
	section(s, "Done, by the agent's word", t.Completed, func(text string) string { return "[x] " + s.text(text) })
	section(s, "Pending", t.Pending, func(text string) string { return "[ ] " + s.text(text) })
	section(s, "Decisions", t.Decisions, s.decision)
	section(s, "The user's words", slices.DeleteFunc(slices.Clone(t.Evidence), hasSource), s.words)
	section(s, "Checks", t.Gate.Proof, s.proof)
	if t.Gate.Unverified {
		s.WriteString("\nNo required check applies, so the work is unverified.\n")
	}
	gap := func(gap schemas.Gap) string { return s.code(gap.Code) + ": " + s.text(gap.Detail) }
	section(s, "What holds it", slices.DeleteFunc(slices.Clone(t.Gate.Gaps), func(gap schemas.Gap) bool { return gap.Code == "pending" }), gap)
	section(s, "Gaps that were waived", t.Gate.Waived, gap)
	section(s, "Removed while blocking", t.Removed, func(r schemas.Removal) string {
		return fmt.Sprintf("%s (%s, at revision %d)", s.text(cmp.Or(r.Text, r.ID)), s.text(r.Field), r.Revision)
	})
	section(s, "Risks", t.Risks, s.text)
	section(s, "Dead ends", t.Deadends, s.note)
	section(s, "Notes", t.Notes, s.note)
	section(s, "Files", slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Files, t.Gate.Changed)))), func(path string) string {
		if slices.Contains(t.Gate.OutsideTargets, path) {
			return s.code(path) + " (outside the write targets)"
		}
		return s.code(path)
	})
	section(s, "Write targets that someone else changed", t.Gate.ChangedByOthers, s.code)
	return s.String()
}

func stateOf(t schemas.TaskReport) string {
	switch {
	case t.Gate.TaskStatus == schemas.Inactive:
		return t.Status
	case t.Gate.Outcome == schemas.OutcomeReady:
		return "active, and ready to complete"
	}
	return fmt.Sprintf("active, and not ready to complete (%s)", t.Gate.TaskStatus)
}

func (s *summary) field(label, value string) {
	if value != "" {
		fmt.Fprintf(s, "\n%s: %s\n", label, s.text(value))
	}
}

func section[T any](s *summary, heading string, entries []T, line func(T) string) {
	if len(entries) > 0 {
		fmt.Fprintf(s, "\n### %s\n\n", heading)
	}
	for _, entry := range entries[:min(len(entries), entriesShown)] {
		fmt.Fprintf(s, "- %s\n", line(entry))
	}
	if more := len(entries) - entriesShown; more > 0 {
		fmt.Fprintf(s, "- and %d more\n", more)
	}
}

func (s *summary) decision(d schemas.DecisionView) string {
	said := plain.Joined(" → ", s.text(d.Question), s.text(d.Value))
	switch d.Status {
	case schemas.DecisionOpen:
		return "Open: " + said
	case schemas.DecisionChosen:
		return "The agent's choice: " + said
	}
	return fmt.Sprintf("Confirmed: %s (source: %s)", said, s.text(d.Source))
}

// hasSource is false for evidence that is only what the user said.
func hasSource(evidence schemas.EvidenceResult) bool {
	return evidence.Text == "" || evidence.Identity != schemas.EvidenceUserStated
}

func (s *summary) words(evidence schemas.EvidenceResult) string {
	text, _ := secrets.Redact(evidence.Text) // A cut could leave half of a secret, which no rule knows.
	return fmt.Sprintf("%s (%s)", s.text(plain.Cut(strings.ReplaceAll(text, "\n", " · "), wordsChars)), s.code(evidence.ID))
}

func (s *summary) note(entry schemas.Entry) string {
	standing := "unreviewed"
	if entry.Status == schemas.Verified {
		standing = entry.Status
	}
	if entry.Freshness == schemas.Stale {
		standing += ", stale"
	}
	text := plain.Cut(strings.ReplaceAll(entry.Text, "\n", " · "), noteChars)
	return fmt.Sprintf("%s (%s, %s)", s.text(text), s.code(entry.ID), standing)
}

func (s *summary) proof(proof schemas.Proof) string {
	line := plain.Joined(" ", s.code(proof.Case), s.text(proof.Outcome), "at", s.text(proof.At), s.text(matrix.From(proof.Origin)))
	if proof.Flaky {
		line += ", but it is flaky"
	}
	return line
}
