// Package task says what a checkpoint does to a task, and what a task's record means.
package task

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/schemas"
)

// Reader is what a task is judged against.
type Reader interface {
	Now() time.Time
	Git() schemas.GitState
	Forks() schemas.Forks
	Settings() schemas.Settings
	Contract() *schemas.Contract
	// Task gives nil twice for an id that no task has.
	Task(id string) (*schemas.Task, *schemas.Problem)
	File(path string) schemas.FileState
	Peek(path string) schemas.FileState
	FolderDigest(path string) string
	DottedFolders(pattern string) []string
	CleanAll(field string, paths []string) ([]string, []schemas.Filtered, error)
}

// Change is a task after a checkpoint, and what the caller should be told.
type Change struct {
	Task     *schemas.Task
	Filtered []schemas.Filtered
	Notices  []string
}

type editor struct {
	Change
	r  Reader
	in schemas.TaskFields
}

// Apply gives a copy of the task with the fields merged in. It only adds and
// updates; nothing goes unless Remove names it. Completing is the gate's to
// allow, so that lifecycle is left to the caller, as are the revision and times.
func Apply(r Reader, before *schemas.Task, in schemas.TaskFields) (Change, error) {
	e := &editor{Change: Change{Task: Clone(before)}, r: r, in: in}
	if err := cmp.Or(tooMany(in), e.remove()); err != nil {
		return Change{}, err
	}
	e.texts()
	e.steps()
	for _, step := range []func() error{e.paths, e.evidence, e.requirements, e.decisions, e.dependencies, e.investigated, e.lifecycle} {
		if err := step(); err != nil {
			return Change{}, err
		}
	}
	e.transfer()
	e.traceLoosenedEvidence(before)
	e.trimTrace()
	if e.Task.IsActive() {
		e.Task.Rules = append(e.Task.Rules, contract.HiddenPins(r, e.Filtered)...)
		e.Task.Rules = contract.Pins(r, e.Task)
	}
	return e.Change, nil
}

// New is a task that nothing has been recorded on yet.
func New(r Reader, id string) *schemas.Task {
	return &schemas.Task{ID: id, Lifecycle: schemas.Active, CreatedAt: r.Now(), BaseCommit: r.Git().Commit}
}

// Clone copies a task so that its lists can be changed. The lists inside entries are shared: replace them.
func Clone(task *schemas.Task) *schemas.Task {
	t := *task
	for _, list := range []*[]string{&t.Pending, &t.Completed, &t.Risks, &t.Files, &t.ReadPaths, &t.DependsOn} {
		*list = slices.Clone(*list)
	}
	t.WriteTargets = slices.Clone(t.WriteTargets)
	t.Requirements = slices.Clone(t.Requirements)
	t.Evidence = slices.Clone(t.Evidence)
	t.Decisions = slices.Clone(t.Decisions)
	t.Investigated = slices.Clone(t.Investigated)
	t.Removed = slices.Clone(t.Removed)
	t.Takeovers = slices.Clone(t.Takeovers)
	t.Rules = slices.Clone(t.Rules)
	t.Seen = maps.Clone(t.Seen)
	return &t
}

// Equal reports whether two versions of a task would be saved as the same file.
func Equal(a, b *schemas.Task) bool {
	first, _ := json.Marshal(a)
	second, _ := json.Marshal(b)
	return bytes.Equal(first, second)
}

func set(field *string, value string) {
	*field = cmp.Or(strings.TrimSpace(value), *field)
}

func (e *editor) texts() {
	t, before := e.Task, e.Task.Progress
	set(&t.Title, e.in.Title)
	set(&t.Origin, e.in.Origin)
	set(&t.NextAction, e.in.NextAction)
	set(&t.Awaiting, e.in.Awaiting)
	set(&t.Progress, e.in.Progress)
	set(&t.LastError, e.in.LastError)
	if t.Progress != before {
		e.progressed()
	}
	if e.in.LastError != "" {
		t.PastError = false
	}
}

func (e *editor) progressed() {
	e.Task.PastError = e.Task.LastError != "" && e.in.LastError == ""
}

// steps merges the three lists of plain text.
func (e *editor) steps() {
	t := e.Task
	t.Risks = addTexts(t.Risks, e.in.Risks)
	if len(e.in.Pending)+len(e.in.Completed) == 0 {
		return
	}
	t.Pending = addTexts(t.Pending, e.in.Pending)

	var done []string
	resolve := stepFinder(t)
	for _, name := range e.in.Completed {
		done = append(done, resolve(strings.TrimSpace(name)))
	}
	count := len(t.Completed)
	t.Completed = addTexts(t.Completed, done)
	if len(t.Completed) > count {
		e.progressed()
	}
	finished := wordings(done)
	t.Pending = slices.DeleteFunc(t.Pending, func(text string) bool { return finished[schemas.Wording(text)] })
	if len(e.in.Pending) > 0 {
		// Work that is pending again is no longer done.
		open := wordings(t.Pending)
		t.Completed = slices.DeleteFunc(t.Completed, func(text string) bool { return open[schemas.Wording(text)] })
	}
}

// stepFinder gives the text of the entry that a name means: by its short id, its
// wording or, if it is pending, its text in any letter case. Else it gives the name.
func stepFinder(t *schemas.Task) func(name string) string {
	exact := map[string]string{}
	anyCase := map[string]string{}
	for _, text := range slices.Concat(t.Completed, t.Pending) {
		exact[schemas.EntryID(text)], exact[schemas.Wording(text)] = text, text
	}
	for _, text := range slices.Backward(t.Pending) {
		anyCase[schemas.Gist(text)] = text
	}
	return func(name string) string {
		return cmp.Or(exact[schemas.Wording(name)], anyCase[schemas.Gist(name)], name)
	}
}

func wordings(texts []string) map[string]bool {
	set := make(map[string]bool, len(texts))
	for _, text := range texts {
		set[schemas.Wording(text)] = true
	}
	return set
}

func addTexts(list, more []string) []string {
	if len(more) == 0 {
		return list
	}
	have := wordings(list)
	for _, text := range more {
		if wording := schemas.Wording(text); wording != "" && !have[wording] {
			have[wording] = true
			list = append(list, strings.TrimSpace(text))
		}
	}
	return list
}

func (e *editor) investigated() error {
	known := keyedBy(&e.Task.Investigated, len(e.in.Investigated), func(gap schemas.Investigated) (string, string) { return gap.GapID, "" })
	for i, given := range e.in.Investigated {
		if given.GapID == "" || given.Result == "" {
			return schemas.BadInput(fmt.Sprintf("investigated[%d]", i), "it needs both gapId and result", "give the gap's id from handoff, and what you found")
		}
		*known.entry(given.GapID, "") = given
	}
	return nil
}

func (e *editor) lifecycle() error {
	t := e.Task
	if strings.TrimSpace(e.in.Waiver) != "" {
		if err := CheckReason("waiver", e.in.Waiver); err != nil {
			return err
		}
	}
	// A task that is completed without ever having been started is about work that the branch has already.
	if e.in.Lifecycle == schemas.Completed && (t.Revision == 0 || t.Lifecycle == schemas.Planned && t.BaseCommit == "") {
		AdoptBranch(e.r, t)
	}
	switch {
	case e.in.Waiver != "" && e.in.Lifecycle != schemas.Completed:
		return schemas.BadInput("waiver", "it only goes with lifecycle: completed", "send both, or leave the waiver out")
	case e.in.Lifecycle == schemas.Planned:
		t.Lifecycle, t.Completion = schemas.Planned, nil
		if t.Revision == 0 {
			t.BaseCommit = "" // Its changes count from when it is started.
		}
	case t.Lifecycle == schemas.Planned && (e.in.Lifecycle == schemas.Active || e.in.Lifecycle == schemas.Completed):
		Start(e.r, t)
	case e.in.Lifecycle == schemas.Active || e.in.Lifecycle == schemas.Cancelled:
		t.Lifecycle, t.Completion = e.in.Lifecycle, nil
	case e.in.Lifecycle == "" && t.IsClosed():
		e.Notices = append(e.Notices, fmt.Sprintf("The task is %s. Send lifecycle: active to work on it again.", t.Lifecycle))
	}
	return nil
}
