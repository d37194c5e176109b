package page

import (
	"slices"

	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/server/internal/graph"
	"github.com/cairn/cairn/tools/review"
	"github.com/cairn/cairn/tools/status"
)

type taskView struct {
	schemas.TaskReport
	Active   bool
	Plan     plan
	Intents  []choice
	Cards    []card
	Graph    *graph.Drawing
	Timeline timeline
}

// plan is what a task means to touch, and what it waits for.
type plan struct {
	WriteTargets         []schemas.WriteTarget
	ReadPaths, DependsOn []string
	Awaiting             string
}

func planOf(r request, t *schemas.Task) plan {
	p := plan{ReadPaths: task.Showable(r.Facts(), t.ReadPaths), DependsOn: t.DependsOn, Awaiting: t.Awaiting}
	for _, target := range t.WriteTargets {
		if len(task.Showable(r.Facts(), []string{target.Path})) > 0 {
			p.WriteTargets = append(p.WriteTargets, target)
		}
	}
	return p
}

func oneTask(r request) (any, error) {
	ref := schemas.Ref{Kind: schemas.KindTask, ID: r.id}
	intent, err := r.oneOf("gate", string(schemas.Implement), string(schemas.Complete))
	if err != nil {
		return nil, err
	}
	t, problem := r.Task(r.id)
	switch {
	case problem != nil:
		return nil, problem
	case t == nil:
		return nil, absent(ref)
	}
	v := &taskView{Active: t.IsActive(), Plan: planOf(r, t), Timeline: timelineOf(r, ref)}
	if intent == "" {
		v.TaskReport = status.Present(r.Snapshot, t)
	} else {
		v.TaskReport = status.Report(r.Snapshot, t, schemas.Intent(intent))
	}
	for _, gate := range []option{{string(schemas.Implement), "To start"}, {string(schemas.Complete), "To finish"}} {
		link := r.choice("gate", gate.Value, gate.Label, -1)
		link.Chosen = gate.Value == string(v.Gate.Intent)
		v.Intents = append(v.Intents, link)
	}

	var places []schemas.Queued
	for _, decision := range v.Decisions {
		if decision.Status == schemas.DecisionOpen && v.Active {
			places = append(places, schemas.Queued{Ref: ref, Decision: decision.ID})
		}
	}
	shown := review.ShowAll(r.Snapshot, append(places, schemas.Queued{Ref: ref}))
	v.Cards = r.cardsOf(slices.DeleteFunc(shown, func(w schemas.Waiting) bool { return w.Why == "" })...)

	dependents := slices.DeleteFunc(append(r.Catalog.ActiveTasks(), r.Catalog.TasksThatAre(schemas.Planned)...), func(other *schemas.Task) bool { return !slices.Contains(other.DependsOn, t.ID) })
	v.Graph = drawDependencies(r, append([]*schemas.Task{t}, dependents...), []schemas.TaskLine{v.TaskLine})
	if v.Graph != nil {
		v.Graph.Subject = t.ID
	}
	return v, nil
}
