package matrix

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/cairn/cairn/policy/scope"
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
	// SelectImplied and SelectBeside leave out the files that are among the inputs.
	SelectImplied(implied schemas.Implied, inputs schemas.Selected) (schemas.Selected, error)
	SelectBeside(selection schemas.Selection, inputs schemas.Selected) (schemas.Selected, error)
	ActiveTasks() []*schemas.Task
	// Observations gives the runs on exactly this basis that hold, oldest first. An error means that some may be lost.
	Observations(basis schemas.Basis, holds func(schemas.Observation) bool) ([]schemas.Observation, error)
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
	// Latest is the observation that speaks for the present files, if any.
	Latest *schemas.Observation
	Flaky  bool
	// Err is why observations could not be read.
	Err error

	// unknown means that what the case would hand to its dependents is not known until something runs.
	unknown bool
	implied schemas.Selected
	// awaited is the provider that keeps a waiting case from running.
	awaited *Assessment
}

// Judge judges cases, each once.
type Judge struct {
	*Plan
	reader      Reader
	assessments map[*Node]*Assessment
	selected    map[string]schemas.Selected
	task        *schemas.Task
}

// NewJudge starts from the reader's contract.
func NewJudge(reader Reader) *Judge {
	return &Judge{
		Plan: NewPlan(reader.Contract(), reader.Platform()), reader: reader,
		assessments: map[*Node]*Assessment{}, selected: map[string]schemas.Selected{},
	}
}

// judgeFor makes the judgements that follow those of a task's gate, or of none.
func (j *Judge) judgeFor(t *schemas.Task) {
	if t != j.task {
		j.task = t
		clear(j.assessments)
	}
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
			s.awaited = provider
			return Waiting, fmt.Sprintf("it needs %s: %s", provider.Name, provider.Detail)
		}
		s.Provided[provider.Name] = result
	}

	files, err := j.selection(s.InputFiles())
	if err != nil {
		return Unavailable, err.Error()
	}
	s.implied, err = j.reader.SelectImplied(Implied(s.Case), files)
	if err != nil {
		return Unavailable, err.Error()
	}
	s.Basis = schemas.Basis{Case: s.Name, Definition: s.Definition(), Inputs: files.Digest, Providers: schemas.ProvidersDigest(s.Provided)}
	observations, err := j.reader.Observations(s.Basis, s.holds)
	s.Err = err
	s.unknown = err != nil || len(observations) == 0
	if err != nil {
		return Damaged, "its stored result cannot be used: " + err.Error()
	}
	if len(observations) == 0 {
		return j.explainAbsence(s, files)
	}

	observations = ownLast(observations)
	s.Latest = &observations[len(observations)-1]
	s.Flaky = flaky(observations)
	s.Changes, err = j.ignoredChanges(s, files)
	switch {
	case err != nil:
		s.Latest, s.unknown = nil, true
		return Unavailable, err.Error()
	case s.Any():
		outcome := s.Latest.Outcome
		s.Latest, s.unknown = nil, true
		return Stale, fmt.Sprintf("%s, which the task writes and git ignores, may have changed since it last ran (%s)", ChangedFiles(s.Changes), outcome)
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

// holds reports whether a run on the same basis was also on the present implied files.
func (s *Assessment) holds(o schemas.Observation) bool {
	return o.Implied == s.implied.Without(o.Written)
}

// ownLast orders runs by their rank: this worktree's own outrank any other's, and then the later the earlier.
// Another worktree may differ in what no key covers, such as ignored files.
func ownLast(runs []schemas.Observation) []schemas.Observation {
	others := slices.DeleteFunc(slices.Clone(runs), madeHere)
	return append(others, ownOf(runs)...)
}

func madeHere(o schemas.Observation) bool { return o.Origin == "" }

func ownOf(runs []schemas.Observation) []schemas.Observation {
	return slices.DeleteFunc(slices.Clone(runs), func(o schemas.Observation) bool { return !madeHere(o) })
}

// flaky goes by the ranked runs that are like the last: this worktree's own if it has any, and on the same ignored files.
func flaky(runs []schemas.Observation) bool {
	latest := runs[len(runs)-1]
	return bothOutcomes(slices.DeleteFunc(slices.Clone(runs), func(o schemas.Observation) bool {
		return madeHere(o) != madeHere(latest) || o.Ignored != latest.Ignored
	}))
}

// ignoredChanges names the task's own files that git ignores, and that are not as the latest run left them.
func (j *Judge) ignoredChanges(s *Assessment, inputs schemas.Selected) (schemas.Changes, error) {
	if j.task == nil || s.Declared() {
		return schemas.Changes{}, nil
	}
	own := j.task.WritePaths()
	if len(own) == 0 {
		return schemas.Changes{}, nil
	}
	// A run covers the files of all active tasks, so the same are selected here.
	now, err := j.reader.SelectBeside(TaskFiles(s.Case, append(slices.Clone(j.reader.ActiveTasks()), j.task)), inputs)
	if err != nil {
		return schemas.Changes{}, err
	}
	written := sync.OnceValue(j.writtenByChecks)
	return now.Differing(s.Latest.Ignored, func(file string) bool {
		return slices.Contains(own, file) || scope.Applies(own, []string{file}) && !written()[file]
	}), nil
}

// writtenByChecks gives the files that any check makes. If they counted, two checks could keep each other stale.
func (j *Judge) writtenByChecks() map[string]bool {
	written := map[string]bool{}
	for _, name := range j.reader.CasesRun() {
		for _, run := range j.reader.Runs(name) {
			for _, file := range run.Written {
				written[file] = true
			}
		}
	}
	return written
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
	s.Changes = ChangesSince(last, s.Basis, files, s.implied)
	return Stale, fmt.Sprintf("%s since it last ran (%s)", Difference(last.Basis, s.Basis, s.Changes), last.Outcome)
}

// ChangesSince names the inputs that differ from those of a run or, if none does, the implied files.
func ChangesSince(run schemas.Observation, now schemas.Basis, inputs, implied schemas.Selected) schemas.Changes {
	switch {
	case run.Definition != now.Definition:
		return schemas.Changes{}
	case run.Inputs != now.Inputs:
		return inputs.Since(run.Inputs)
	}
	return implied.Differing(run.Implied, func(file string) bool { return !slices.Contains(run.Written, file) })
}

// Difference says what parts an earlier basis from the present one.
func Difference(was, is schemas.Basis, changes schemas.Changes) string {
	switch {
	case was.Definition != is.Definition:
		return "its definition changed"
	case was.Inputs != is.Inputs || changes.Any():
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
		return slices.ContainsFunc(observations, func(o schemas.Observation) bool { return o.Outcome == outcome && len(o.Disturbed) == 0 })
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
