// Package graph lays tasks out in columns, each to the right of all that it depends on.
package graph

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Sizes, in pixels. The template's boxes have the same width and height.
const (
	boxWidth, boxHeight = 208, 52
	columnGap, rowGap   = 38, 16
	margin              = 2
)

// Node is a task, and the ids of those that must end before it.
type Node struct {
	ID, Title, Status string
	After             []string
}

// Box is a node in its place.
type Box struct {
	Node
	X, Y  int
	State string
}

// Edge is an SVG path from a dependency to its dependent. Done says that the dependency is completed.
type Edge struct {
	Path string
	Done bool
}

// Drawing is a graph ready for a template. Subject and Partial are the caller's to set.
type Drawing struct {
	Width, Height int
	Boxes         []Box
	Edges         []Edge
	Subject       string
	Partial       bool
}

// slot is a place in a column: a node, or the lane that a longer edge takes through it.
type slot struct {
	node        *Node
	column, row int
	before      []*slot
}

func (s *slot) x() int { return margin + s.column*(boxWidth+columnGap) }
func (s *slot) y() int { return margin + s.row*(boxHeight+rowGap) }

type layout struct {
	nodes   map[string]*Node
	slots   map[string]*slot // nil while the node's dependencies are being placed
	placed  []*slot          // each after its dependencies
	columns [][]*slot
}

// Draw lays the nodes out, or gives nil for none. It leaves out an edge to a node that it was not given, and one that closes a cycle.
func Draw(nodes []Node) *Drawing {
	if len(nodes) == 0 {
		return nil
	}
	l := layout{nodes: map[string]*Node{}, slots: map[string]*slot{}}
	for i := range nodes {
		l.nodes[nodes[i].ID] = &nodes[i]
	}
	// By id, so that boxes stay where they are as tasks are saved.
	for _, id := range slices.Sorted(maps.Keys(l.nodes)) {
		l.place(id)
	}
	l.tighten()
	routes := l.route()

	d := &Drawing{Width: 2*margin + len(l.columns)*(boxWidth+columnGap) - columnGap}
	for _, column := range l.columns {
		arrange(column)
		for _, s := range column {
			d.Height = max(d.Height, s.y()+boxHeight+margin)
			if s.node != nil {
				d.Boxes = append(d.Boxes, Box{*s.node, s.x(), s.y(), strings.ReplaceAll(s.node.Status, "-", " ")})
			}
		}
	}
	for _, route := range routes {
		d.Edges = append(d.Edges, Edge{path(route), route[0].node.Status == "completed"})
	}
	return d
}

// place gives a node the first column after all its dependencies.
func (l *layout) place(id string) *slot {
	if s, met := l.slots[id]; met || l.nodes[id] == nil {
		return s
	}
	l.slots[id] = nil
	s := &slot{node: l.nodes[id]}
	for _, after := range s.node.After {
		if dependency := l.place(after); dependency != nil {
			s.before = append(s.before, dependency)
			s.column = max(s.column, dependency.column+1)
		}
	}
	l.slots[id] = s
	l.placed = append(l.placed, s)
	return s
}

// tighten moves each dependency up to its nearest dependent, which shortens the edges.
func (l *layout) tighten() {
	nearest := map[*slot]int{}
	for _, s := range slices.Backward(l.placed) {
		if column, needed := nearest[s]; needed {
			s.column = column - 1
		}
		for _, dependency := range s.before {
			nearest[dependency] = min(cmp.Or(nearest[dependency], s.column), s.column)
		}
	}
}

// route fills the columns, and gives each edge a lane through those that it crosses, so that none runs behind a box.
func (l *layout) route() (routes [][]*slot) {
	for _, s := range l.placed {
		l.add(s)
	}
	for _, s := range l.placed {
		for i, dependency := range s.before {
			route := []*slot{dependency}
			for column := dependency.column + 1; column < s.column; column++ {
				route = append(route, l.add(&slot{column: column, before: []*slot{route[len(route)-1]}}))
			}
			s.before[i], routes = route[len(route)-1], append(routes, append(route, s))
		}
	}
	return routes
}

func (l *layout) add(s *slot) *slot {
	for s.column >= len(l.columns) {
		l.columns = append(l.columns, nil)
	}
	l.columns[s.column] = append(l.columns[s.column], s)
	return s
}

// arrange puts each slot as near as it can to the mean row of those before it, which keeps edges from crossing.
func arrange(column []*slot) {
	wanted := func(s *slot) float64 {
		sum := 0
		for _, before := range s.before {
			sum += before.row
		}
		return float64(sum) / float64(max(len(s.before), 1))
	}
	slices.SortStableFunc(column, func(a, b *slot) int { return cmp.Compare(wanted(a), wanted(b)) })
	free := 0
	for _, s := range column {
		s.row = max(free, int(wanted(s)))
		free = s.row + 1
	}
}

func path(route []*slot) string {
	var out strings.Builder
	fmt.Fprintf(&out, "M%d %d", route[0].x()+boxWidth, route[0].y()+boxHeight/2)
	for i, to := range route[1:] {
		middle := to.x() - columnGap/2
		y := to.y() + boxHeight/2
		fmt.Fprintf(&out, "C%d %d %d %d %d %d", middle, route[i].y()+boxHeight/2, middle-6, y, to.x()-6, y)
		if to.node == nil {
			fmt.Fprintf(&out, "H%d", to.x()+boxWidth)
		}
	}
	return out.String()
}
