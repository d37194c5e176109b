package page

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/server/internal/graph"
	"github.com/cairn/cairn/tools/review"
	"github.com/cairn/cairn/tools/status"
)

// maxDrawn keeps a graph readable.
const maxDrawn = 40

type tasksView struct {
	Lifecycles       []choice
	Lifecycle, Query string
	Tasks            []schemas.TaskLine
	Elsewhere        []schemas.TaskLine
	Graph            *graph.Drawing
	Pager            pager
}

func tasks(r request) (any, error) {
	lifecycle, err := r.oneOf("lifecycle", status.Statuses(schemas.KindTask)...)
	if err != nil {
		return nil, err
	}
	r.TrustWatcher()
	v := &tasksView{Lifecycle: cmp.Or(lifecycle, string(schemas.Active)), Query: strings.TrimSpace(r.query.Get("q"))}
	total := 0
	for _, option := range optionsOf(status.Statuses(schemas.KindTask)...) {
		link := r.choice("lifecycle", option.Value, option.Label, status.Count(r.Snapshot, schemas.KindTask, option.Value))
		link.Chosen = option.Value == v.Lifecycle
		if link.Chosen {
			total = link.Count
		}
		v.Lifecycles = append(v.Lifecycles, link)
	}

	query := schemas.Query{Text: v.Query, Kinds: []schemas.Kind{schemas.KindTask}, Statuses: []string{v.Lifecycle}, Limit: maxRanked}
	if v.Query == "" {
		query.Limit = r.from(total) + r.size
	}
	cards, pager := pageOf(r, r.Catalog.Find(query).Cards)
	v.Pager = pager
	if v.Query == "" {
		v.Pager = r.pager(pager.First-1, pager.Last, total)
	}
	var listed []*schemas.Task
	for _, card := range cards {
		if t, _ := r.Task(card.ID); t != nil {
			listed = append(listed, t)
			v.Tasks = append(v.Tasks, status.Line(r.Snapshot, t))
		}
	}
	v.Graph = drawDependencies(r, listed, v.Tasks)
	if v.Lifecycle == string(schemas.Active) && v.Query == "" && v.Pager.Previous == "" {
		v.Elsewhere = status.Elsewhere(r.Snapshot)
		v.Elsewhere = v.Elsewhere[:min(len(v.Elsewhere), schemas.MaxTasksListed)]
	}
	return v, nil
}

// drawDependencies draws some tasks, and what they depend on. Known are the lines that were worked out already.
func drawDependencies(r request, seeds []*schemas.Task, known []schemas.TaskLine) *graph.Drawing {
	var queue []string
	for _, t := range seeds {
		if len(t.DependsOn) > 0 {
			queue = append(queue, t.ID)
		}
	}
	var nodes []graph.Node
	seen := map[string]bool{}
	for ; len(queue) > 0 && len(nodes) < maxDrawn; queue = queue[1:] {
		if id := queue[0]; !seen[id] {
			seen[id] = true
			node := nodeOf(r, id, known)
			// What a finished task rested on is of interest only where that task is the subject.
			if node.Status != string(schemas.Completed) || slices.ContainsFunc(seeds, func(t *schemas.Task) bool { return t.ID == id }) {
				queue = append(queue, node.After...)
			}
			nodes = append(nodes, node)
		}
	}
	drawing := graph.Draw(nodes)
	if drawing != nil {
		drawing.Partial = slices.ContainsFunc(queue, func(id string) bool { return !seen[id] })
	}
	return drawing
}

func nodeOf(r request, id string, known []schemas.TaskLine) graph.Node {
	t, _ := r.Task(id)
	if t == nil {
		return graph.Node{ID: id, Title: id, Status: "missing"}
	}
	node := graph.Node{ID: id, Title: t.Title, After: t.DependsOn}
	if at := slices.IndexFunc(known, func(line schemas.TaskLine) bool { return line.ID == id }); at >= 0 {
		node.Status = known[at].Status
	} else {
		node.Status = status.Line(r.Snapshot, t).Status
	}
	return node
}

type taskView struct {
	schemas.TaskReport
	Active   bool
	Intents  []choice
	Cards    []card
	Graph    *graph.Drawing
	Timeline timeline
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
	v := &taskView{
		TaskReport: status.Report(r.Snapshot, t, cmp.Or(schemas.Intent(intent), schemas.Implement)), Active: t.IsActive(), Timeline: timelineOf(r, ref),
		Intents: []choice{r.choice("gate", "", "To start", -1), r.choice("gate", string(schemas.Complete), "To finish", -1)},
	}

	var places []schemas.Queued
	for _, decision := range v.Decisions {
		if decision.Status == schemas.DecisionOpen && v.Active {
			places = append(places, schemas.Queued{Ref: ref, Decision: decision.ID})
		}
	}
	shown := review.ShowAll(r.Snapshot, append(places, schemas.Queued{Ref: ref}))
	v.Cards = cardsOf(slices.DeleteFunc(shown, func(w schemas.Waiting) bool { return w.Why == "" }))

	dependents := slices.DeleteFunc(append(r.Catalog.ActiveTasks(), r.Catalog.TasksThatAre(schemas.Planned)...), func(other *schemas.Task) bool { return !slices.Contains(other.DependsOn, t.ID) })
	v.Graph = drawDependencies(r, append([]*schemas.Task{t}, dependents...), []schemas.TaskLine{v.TaskLine})
	if v.Graph != nil {
		v.Graph.Subject = t.ID
	}
	return v, nil
}
