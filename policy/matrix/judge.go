package matrix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Reader is what the matrix needs of a project.
type Reader interface {
	Contract() *schemas.Contract
	Settings() schemas.Settings
	// Platform is this machine's, such as linux/amd64.
	Platform() string
	// Select checks the selected files against the disk.
	Select(schemas.Selection) (schemas.Selected, error)
	// Observations gives the runs on exactly this basis, oldest first. An error means that some may be lost.
	Observations(schemas.Basis) ([]schemas.Observation, error)
	// Runs gives a case's recent runs on any basis, oldest first, without their output.
	Runs(name string) []schemas.Observation
	// CasesRun names every case that has runs.
	CasesRun() []string
}

// The states of a case. All but the first two are also the codes of a gap.
const (
	Proven       = "proven"
	OtherMachine = "other-platform"
	NeverRun     = "check-not-run"
	Stale        = "check-stale"
	Unmet        = "check-failed"
	Unavailable  = "check-unavailable"
	Invalid      = "check-invalid"
	Waiting      = "check-provider-unproven"
	Damaged      = "check-result-damaged"
	Flaky        = "check-flaky"
)

// Compared and NotCompared say what a judgement rests on. The rest is seen only by the shell that runs a check.
var (
	Compared    = []string{"definition", "input bytes", "providers"}
	NotCompared = []string{"executable", "environment"}
)

// Assessment is a case judged against the present files.
type Assessment struct {
	*Node
	State  string
	Detail string
	Basis  schemas.Basis // empty when the files or a provider could not be settled
	schemas.Changes
	Provided map[string]schemas.Provided
	// Latest is the latest observation on the present files, if any.
	Latest *schemas.Observation
	Flaky  bool
	// Err is why observations could not be read.
	Err error

	// unknown means that what the case would hand to its dependents is not known until something runs.
	unknown bool
}

// Judge judges cases, each once.
type Judge struct {
	*Plan
	reader      Reader
	assessments map[*Node]*Assessment
	selected    map[string]schemas.Selected
}

// NewJudge starts from the reader's contract.
func NewJudge(reader Reader) *Judge {
	return &Judge{NewPlan(reader.Contract(), reader.Platform()), reader, map[*Node]*Assessment{}, map[string]schemas.Selected{}}
}

// Assess says where a case stands.
func (j *Judge) Assess(node *Node) *Assessment {
	assessment, judged := j.assessments[node]
	if !judged {
		assessment = &Assessment{Node: node}
		assessment.State, assessment.Detail = j.judge(assessment)
		if node.Elsewhere && assessment.Latest == nil && assessment.State != Invalid {
			assessment.State = OtherMachine
			assessment.Detail = "it runs only on " + strings.Join(node.Platforms, ", ")
		}
		j.assessments[node] = assessment
	}
	return assessment
}

// Forget drops a judgement that a new observation has overtaken. Its dependents must not have been judged yet.
func (j *Judge) Forget(node *Node) { delete(j.assessments, node) }

func (j *Judge) judge(s *Assessment) (state, detail string) {
	if s.Fault != "" {
		return Invalid, s.Fault
	}
	s.Provided = map[string]schemas.Provided{}
	for _, edge := range s.Providers {
		provider := j.Assess(edge.Node)
		result := schemas.Provided{Outcome: schemas.Unavailable}
		switch {
		case provider.Elsewhere && !s.Elsewhere:
			result.Outcome = schemas.NotApplicable
		case provider.Latest != nil:
			result = provider.Latest.Provided()
		default:
			s.unknown = provider.unknown
		}
		if s.unknown || edge.Needed && !result.Met {
			s.Changes = provider.Changes
			return Waiting, fmt.Sprintf("it needs %s: %s", provider.Name, provider.Detail)
		}
		s.Provided[provider.Name] = result
	}

	files, err := j.selection(s.InputFiles())
	if err != nil {
		return Unavailable, err.Error()
	}
	s.Basis = schemas.Basis{Case: s.Name, Definition: s.Definition(), Inputs: files.Digest, Providers: schemas.ProvidersDigest(s.Provided)}
	observations, err := j.reader.Observations(s.Basis)
	s.Err = err
	s.unknown = err != nil || len(observations) == 0
	if err != nil {
		return Damaged, "its stored result cannot be used: " + err.Error()
	}
	if len(observations) == 0 {
		return j.explainAbsence(s, files)
	}

	s.Latest = &observations[len(observations)-1]
	s.Flaky = bothOutcomes(observations)
	switch {
	case s.Latest.Met && !j.outputsStand(s):
		s.Latest, s.unknown = nil, true
		return Stale, outputsMoved
	case s.Latest.Met:
		return Proven, "it met its expectation on the present files" + From(s.Latest.Origin)
	case s.Latest.Outcome == schemas.Unavailable:
		return Unavailable, fmt.Sprintf("it gave no result on the present files (%s: %s)", s.Latest.Reason, s.Latest.Detail)
	default:
		return Unmet, "it failed on the present files: " + s.Latest.Detail + From(s.Latest.Origin)
	}
}

const outputsMoved = "its declared outputs are missing or changed"

// outputsStand reports whether the case's outputs are as its latest run left them.
func (j *Judge) outputsStand(s *Assessment) bool {
	if len(s.Outputs) == 0 {
		return true
	}
	now, _ := j.selection(s.OutputFiles()) // With one missing the digest is empty, as a run records it.
	return now.Digest == s.Latest.Outputs
}

func (j *Judge) selection(selection schemas.Selection) (schemas.Selected, error) {
	key := schemas.Digest(selection)
	files, known := j.selected[key]
	if known {
		return files, nil
	}
	files, err := j.reader.Select(selection)
	if err == nil {
		j.selected[key] = files
	}
	return files, err
}

func (j *Judge) explainAbsence(s *Assessment, files schemas.Selected) (state, detail string) {
	runs := j.reader.Runs(s.Name)
	if len(runs) == 0 {
		return NeverRun, "it has not been run"
	}
	last := runs[len(runs)-1]
	if len(last.Disturbed) > 0 {
		return Stale, "its last run proves nothing: " + Disturbance(last)
	}
	if last.Definition == s.Basis.Definition {
		s.Changes = files.Since(last.Inputs)
	}
	return Stale, fmt.Sprintf("%s since it last ran (%s)", Difference(last.Basis, s.Basis, s.Changes), last.Outcome)
}

// Difference says what parts an earlier basis from the present one.
func Difference(was, is schemas.Basis, changes schemas.Changes) string {
	switch {
	case was.Definition != is.Definition:
		return "its definition changed"
	case was.Inputs != is.Inputs:
		return ChangedFiles(changes) + " changed"
	case was.Providers != is.Providers:
		return "a provider's result changed"
	default:
		return "its result left the cache"
	}
}

// From labels a result that was not made in this worktree.
func From(origin string) string {
	if origin == "" {
		return ""
	}
	return " (" + plain.Line(origin) + ")"
}

// ChangedFiles names changes in a sentence.
func ChangedFiles(changes schemas.Changes) string {
	const shown = 5
	names := plain.Line(strings.Join(changes.Changed[:min(shown, len(changes.Changed))], ", "))
	if more := max(len(changes.Changed)-shown, 0) + changes.MoreChanged; more > 0 && names != "" {
		return fmt.Sprintf("%s and %d more", names, more)
	}
	return cmp.Or(names, "an input")
}

// Disturbance says why a run during which inputs were written counts for nothing, and what to do.
func Disturbance(run schemas.Observation) string {
	return ChangedFiles(schemas.Changes{Changed: run.Disturbed}) +
		" changed while it ran. If the command itself writes there, declare that as an output or exclude it"
}

func bothOutcomes(observations []schemas.Observation) bool {
	has := func(outcome string) bool {
		return slices.ContainsFunc(observations, func(o schemas.Observation) bool { return o.Outcome == outcome })
	}
	return has(schemas.Passed) && has(schemas.Failed)
}

// Worst gives the case that speaks for several: they are proven only if each that can run here is.
func (j *Judge) Worst(nodes []*Node) *Assessment {
	gravity := func(node *Node) int {
		switch j.Assess(node).State {
		case OtherMachine:
			return 0
		case Proven:
			return 1
		case Unmet:
			return 3
		default:
			return 2
		}
	}
	return j.Assess(slices.MaxFunc(nodes, func(a, b *Node) int { return gravity(a) - gravity(b) }))
}
