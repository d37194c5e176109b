package matrix

import (
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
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
	Case    string
	Code    string
	Detail  string
	Command string
}

// Finish judges the cases that a task must pass.
func (j *Judge) Finish(choice Choice) Findings {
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
	command := RunCommand(s.Name)
	switch {
	case s.State == OtherMachine:
		code, command = NeverRun, "cairn check --import FILE"
		detail += ", and strict coverage needs an observation from there"
	case s.State == Proven && strict && s.Flaky:
		code, detail = Flaky, "it both passed and failed on the present files, which strict coverage does not accept"
	case s.State == Proven:
		return nil
	}
	return &Unproven{Case: s.Name, Code: code, Detail: "check " + s.Name + ": " + detail, Command: command}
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
