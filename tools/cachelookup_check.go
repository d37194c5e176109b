package tools

import (
	"cmp"
	"errors"
	"strings"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
)

// maxOutputShown keeps a hit cheaper to read than the run that it spares.
const maxOutputShown = 2000

// lookUpCheck answers from observations. A check with targets is a hit only if each that can run here is.
func lookUpCheck(s *store.Snapshot, in schemas.CacheLookupInput) (schemas.CacheLookupResult, error) {
	out := schemas.CacheLookupResult{Status: schemas.CacheMiss}
	judge := matrix.NewJudge(s.Facts())
	nodes, err := judge.Named("check", strings.TrimSpace(in.Check))
	if refusal, waits := errors.AsType[*matrix.UnapprovedError](err); waits {
		out.NextAction = "It proves nothing yet: " + refusal.Fix + "."
		out.Reason = plain.Line(refusal.Cause)
		return out, nil
	}
	if err != nil {
		return out, err
	}

	if len(nodes) > 1 {
		for _, node := range nodes {
			out.Cases = append(out.Cases, schemas.CaseState{Case: plain.Line(node.Name), State: judge.Assess(node).State})
		}
	}
	worst := judge.Worst(nodes)
	command := plain.Line(matrix.RunCommand(judge.CaseName(in.Check)))
	out.NextAction = "Run `" + command + "`."
	out.Reason = plain.Line(worst.Detail)
	out.Changes = visibleChanges(worst.Changes)
	switch {
	case worst.Err != nil:
		out.Status = unreadStatus(worst.Err)
	case worst.State == matrix.Unmet:
		out.NextAction = "Mend the failure, then run `" + command + "`."
	case worst.State == matrix.OtherMachine:
		out.NextAction = "Run it where it applies, and bring the result with `cairn check --import`."
	case worst.State == matrix.Proven && in.Force:
		out.NextAction, out.Reason = "Run `"+command+" --force`.", "force was given"
	case worst.State == matrix.Proven:
		out.NextAction, out.Status = "There is no need to run it again.", schemas.CacheHit
	}
	if worst.Latest != nil {
		out.Observation = viewOf(worst, s.Checks.Platform())
		room := cmp.Or(in.MaxChars, schemas.DefaultMaxChars) - budget.Cost(out)
		if in.MaxChars == 0 {
			room = min(room, maxOutputShown)
		}
		out.Observation.Output = lastLines(plain.Visible(worst.Latest.Output), room)
	}
	return out, nil
}

func viewOf(assessment *matrix.Assessment, platform string) *schemas.ObservationView {
	o := assessment.Latest
	return &schemas.ObservationView{
		Case: plain.Line(o.Case), Outcome: o.Outcome, Met: o.Met, Reason: plain.Line(o.Reason), ExitCode: o.ExitCode,
		At: o.At, Age: age(o.At), DurationMs: o.DurationMs, Origin: plain.Line(o.Origin), Flaky: assessment.Flaky,
		Compared: matrix.Compared, NotCompared: assessment.NotCompared(platform),
	}
}

// lastLines gives as much of the end of a text as fits the room.
func lastLines(text string, room int) string {
	const label = len(`,"output":`)
	end := []rune(strings.TrimSpace(text))
	end = end[len(end)-min(len(end), max(room, 0)):]
	for len(end) > 0 && budget.Cost(string(end))+label > room {
		end = end[len(end)/16+1:]
	}
	if _, whole, found := strings.Cut(string(end), "\n"); found && len(string(end)) < len(strings.TrimSpace(text)) {
		return whole
	}
	return string(end)
}
