package importer

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// taskHints are in the paths where people keep plans and records; the tool itself fixes no place.
var taskHints = []string{"task", "plan", "receipt", "stage", projectContextFolder}

// projectPlans reads frontend-project-context's plans. Each becomes a task, and each stage's receipt a revision of it.
type projectPlans struct{}

func (projectPlans) format() string { return projectContract{}.format() }

func (projectPlans) claims(in *input, file string) bool {
	return slices.ContainsFunc([]string{"task-context-plan", "stage-receipt", "stage-context-bundle"}, func(kind string) bool {
		return in.holds(file, taskHints, "kind", kind)
	})
}

// planFile is a plan, a receipt or a bundle, as Kind says.
type planFile struct {
	SchemaVersion int
	Kind          string
	Task          struct {
		ID, Title, Goal string
		Acceptance      []struct{ ID, Text string }
	}
	Workspace struct{ BranchLabel, BaseRevision string }
	Stages    []planStage

	TaskID, StageID, Status, NextStageID   string
	ChangedPaths, Decisions, OpenIssues    []string
	AcceptanceResults, VerificationResults []struct {
		ID, Status, Summary string
		Evidence            []string
	}
}

type planStage struct {
	ID, Title, Objective            string
	DependsOn, Paths, AcceptanceIDs []string
}

// entry is the stage as pending or completed work.
func (s planStage) entry() string {
	work := sentence(": ", slices.Compact([]string{s.ID, s.Title, s.Objective})...)
	if detail := sentence("; ", labelled("in", s.Paths...), labelled("after", s.DependsOn...), labelled("for", s.AcceptanceIDs...)); detail != "" {
		return work + " (" + detail + ")"
	}
	return work
}

func (p projectPlans) read(b *Batch, file string) error {
	if b.plans == nil {
		p.load(b)
	}
	switch plan := b.plans[file]; {
	case plan == nil:
	case plan.Kind == "stage-context-bundle":
		b.skip(file, "it was compiled from a plan and the contract, and holds nothing of its own")
	case plan.Kind == "stage-receipt" && len(b.planFiles(plan.TaskID, "task-context-plan")) == 0:
		b.skip(file, "it is a receipt, and the plan of its task %s was not found; import the folder that holds both", plan.TaskID)
	case plan.Kind == "task-context-plan":
		b.used(file)
		b.addTask(file, plan.revisions(b, file)...)
	}
	return nil
}

// load reads all the plans and receipts at once, since they refer to one another.
func (p projectPlans) load(b *Batch) {
	b.plans = map[string]*planFile{}
	b.plansByTask = map[string][]string{}
	for _, file := range b.in.files {
		if !p.claims(b.in, file) {
			continue
		}
		plan := new(planFile)
		switch err := b.in.json(file, plan); {
		case err != nil:
			b.fault(file, err)
		case plan.SchemaVersion > 1 && plan.Kind != "stage-context-bundle":
			b.fault(file, newerFormat(plan.SchemaVersion))
		default:
			key := cmp.Or(plan.TaskID, plan.Task.ID) + "\x00" + plan.Kind
			b.plans[file] = plan
			b.plansByTask[key] = append(b.plansByTask[key], file)
		}
	}
}

func (b *Batch) planFiles(taskID, kind string) []string { return b.plansByTask[taskID+"\x00"+kind] }

// contractBase is the nearest folder above a file that has a contract. A plan's paths start there.
func (in *input) contractBase(file string) string {
	dir := path.Dir(file)
	for dir != "." && !in.exists(path.Join(dir, projectContextFolder)) {
		dir = path.Dir(dir)
	}
	return dir
}

func (p *planFile) revisions(b *Batch, file string) []*schemas.Task {
	base := b.in.contractBase(file)
	task := &schemas.Task{
		ID: ownID(p.Task.ID), Title: cmp.Or(p.Task.Title, p.Task.ID), Lifecycle: schemas.Active, Revision: 1,
		Origin: sentence("\n\n", p.Task.Goal, sentence("; ", "Imported from "+file, labelled("base revision", p.Workspace.BaseRevision))),
		Git:    schemas.GitState{Branch: p.Workspace.BranchLabel},
	}
	for _, criterion := range p.Task.Acceptance {
		task.Requirements = append(task.Requirements, schemas.Requirement{ID: criterion.ID, Text: criterion.Text})
	}
	var targets []string
	for i, stage := range p.Stages {
		p.Stages[i].Paths = b.paths(file, base, stage.Paths)
		task.Pending = append(task.Pending, p.Stages[i].entry())
		targets = schemas.Union(targets, p.Stages[i].Paths...)
	}
	for _, target := range targets {
		task.WriteTargets = append(task.WriteTargets, schemas.WriteTarget{WriteTargetInput: schemas.WriteTargetInput{Path: target, Operation: schemas.Modify}})
	}

	revisions := []*schemas.Task{task}
	receipts := b.planFiles(p.Task.ID, "stage-receipt")
	for _, stage := range p.Stages {
		for _, name := range receipts {
			if receipt := b.plans[name]; receipt.StageID == stage.ID {
				b.used(name)
				task = receipt.advance(task, stage, b.paths(name, base, receipt.ChangedPaths))
				revisions = append(revisions, task)
			}
		}
	}
	for _, name := range receipts {
		if !b.listed[name] {
			b.skip(name, "its stage %s is not in the plan", b.plans[name].StageID)
		}
	}
	if len(p.Stages) > 0 && len(task.Pending) == 0 {
		revisions = append(revisions, closed(task, schemas.Completed))
	}
	return revisions
}

// advance gives the task's revision after this receipt.
func (p *planFile) advance(before *schemas.Task, stage planStage, changed []string) *schemas.Task {
	task := *before
	task.Revision++
	task.Files = schemas.Union(slices.Clone(task.Files), changed...)
	task.Risks = schemas.Union(slices.Clone(task.Risks), p.OpenIssues...)
	task.Decisions = slices.Clone(task.Decisions)
	addChoices(&task, p.Decisions)
	task.NextAction = labelled("Do the stage", p.NextStageID)
	if p.Status == "completed" {
		task.Pending = slices.DeleteFunc(slices.Clone(task.Pending), func(entry string) bool { return entry == stage.entry() })
		task.Completed = schemas.Union(slices.Clone(task.Completed), []string{stage.entry()}...)
	}
	results := []string{fmt.Sprintf("Stage %s %s", stage.ID, p.Status)}
	for _, result := range slices.Concat(p.AcceptanceResults, p.VerificationResults) {
		results = append(results, sentence(" ", result.ID, sentence(": ", result.Status, result.Summary), labelled("in", result.Evidence...)))
	}
	task.Progress = sentence("\n", task.Progress, strings.Join(results, "; "))
	return &task
}
