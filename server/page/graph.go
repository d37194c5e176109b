package page

import (
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/server/internal/graph"
	"github.com/cairn/cairn/tools/status"
)

// maxDrawn keeps a graph readable.
const maxDrawn = 40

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
