package matrix

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// The coverage policies.
const (
	// DefaultCoverage asks for each required case that can run on this platform.
	DefaultCoverage = "default"
	// StrictCoverage also asks for optional cases and those of other platforms, and takes no flaky one.
	StrictCoverage = "strict"
)

// Findings is what the finishing gate learns of the checks.
type Findings struct {
	Proof    []schemas.Proof
	Unproven []Unproven
	// Applied counts the cases that were asked for. With none, the work is unverified.
	Applied int
}

// Unproven is a case that holds the gate. Detail names the case.
type Unproven struct {
	Case   string
	Code   string
	Detail string
	Fix    string
}

// Finish judges the cases that a task must pass.
func (j *Judge) Finish(choice Choice) Findings {
	j.judgeFor(choice.Task)
	strict := j.reader.Settings().Coverage == StrictCoverage
	findings := Findings{Applied: len(choice.Nodes)}
	for _, node := range choice.Nodes {
		assessment := j.Assess(node)
		if gap := gapOf(assessment, strict); gap != nil {
			findings.Unproven = append(findings.Unproven, *gap)
		} else {
			findings.Proof = append(findings.Proof, proofOf(assessment, j.platform))
		}
	}
	return findings
}

// Asked reports whether a coverage policy wants the case proven.
func Asked(node *Node, strict bool) bool {
	return strict || node.Required() && (!node.Elsewhere || node.Fault != "")
}

func gapOf(s *Assessment, strict bool) *Unproven {
	code := s.State
	detail := s.Detail
	fix := fixOf(s)
	switch {
	case s.State == OtherMachine:
		code, fix = NeverRun, "run `cairn check --import FILE`"
		detail += ", and strict coverage needs an observation from there"
	case s.State == Proven && strict && s.Flaky:
		code, detail = Flaky, "it both passed and failed on the present files, which strict coverage does not accept"
		fix = fmt.Sprintf("mend the cause and run it again; if that changed none of its files, run `cairn cache clear -- %s`, then `%s`",
			plain.ShellWord(s.Name), strings.Replace(RunCommand(s.Name), "check", "check --force", 1))
	case s.State == Proven:
		return nil
	}
	return &Unproven{Case: s.Name, Code: code, Detail: "check " + s.Name + ": " + detail, Fix: fix}
}

// fixOf says what proves a case. One that cannot run as it is written is not mended by running it.
func fixOf(s *Assessment) string {
	run := "run `" + RunCommand(s.Name) + "`"
	cause := s
	for cause.awaited != nil {
		cause = cause.awaited
	}
	mend := fmt.Sprintf("mend %s, %s, then ", schemas.KindRule.Path(cause.ID), askApproval(cause.ID))
	switch {
	case cause.State == Invalid && cause.ProviderFix != "":
		return "for its provider, " + cause.ProviderFix + "; or else " + mend + run
	case cause.State == Invalid:
		return mend + run
	case cause.State == Unavailable && cause.Basis.Case == "":
		return "put right the files that it names, or else " + mend + run
	case cause.State == Unmet:
		return "mend the failure, then " + run
	}
	return run
}

// Untaken says, of the cases that have just met their expectation, why the gate still does not take some.
func (j *Judge) Untaken(choice Choice, results []schemas.RunResult) (details []string) {
	choice.Nodes = slices.DeleteFunc(slices.Clone(choice.Nodes), func(node *Node) bool {
		return !slices.ContainsFunc(results, func(result schemas.RunResult) bool { return result.Case == node.Name && result.Met })
	})
	for _, unproven := range j.Finish(choice).Unproven {
		details = append(details, unproven.Detail)
	}
	return details
}

// Added says what the gate lacks of the cases that a later choice has gained, as when a check has written a file.
func (j *Judge) Added(earlier, later Choice) (details []string) {
	later.Nodes = slices.DeleteFunc(slices.Clone(later.Nodes), func(node *Node) bool {
		return slices.ContainsFunc(earlier.Nodes, func(known *Node) bool { return known.Name == node.Name })
	})
	for _, unproven := range j.Finish(later).Unproven {
		details = append(details, unproven.Detail)
	}
	return details
}

func proofOf(s *Assessment, platform string) schemas.Proof {
	return schemas.Proof{
		Case: s.Name, Outcome: s.Latest.Outcome, Inputs: s.Latest.Inputs, Evidence: s.Latest.Evidence,
		At: s.Latest.At.UTC().Format(time.RFC3339), Origin: s.Latest.Origin, NotCompared: s.NotCompared(platform), Flaky: s.Flaky,
	}
}

// NotCompared is what the standing took on trust, when it is read on this platform.
func (s *Assessment) NotCompared(platform string) []string {
	parts := slices.Clone(NotCompared)
	if !s.Declared() {
		parts = append(parts, "files that git ignores")
	}
	if s.Latest != nil && s.Latest.Runtime.Platform != platform {
		parts = append(parts, "platform (it ran on "+s.Latest.Runtime.Platform+")")
	}
	return parts
}
