package graph

import (
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

func TestEachTaskHasItsOwnPlaceAfterItsDependencies(t *testing.T) {
	seeded.Check(t, 300, func(t *rapid.T) {
		nodes := make([]Node, rapid.IntRange(1, 12).Draw(t, "nodes"))
		cyclic := rapid.Bool().Draw(t, "cyclic")
		edges := 0
		for i := range nodes {
			nodes[i].ID = fmt.Sprint(i)
			for _, other := range rapid.SliceOfN(rapid.IntRange(0, len(nodes)), 0, 4).Draw(t, "after") {
				if cyclic || other < i {
					nodes[i].After = append(nodes[i].After, fmt.Sprint(other))
					edges++
				}
			}
		}
		d := Draw(nodes)
		places := map[[2]int]bool{}
		left := map[string]int{}
		for _, box := range d.Boxes {
			places[[2]int{box.X, box.Y}], left[box.ID] = true, box.X
			if box.X < 0 || box.X+boxWidth > d.Width || box.Y+boxHeight > d.Height {
				t.Fatalf("%+v is outside the drawing", box)
			}
		}
		if len(places) != len(nodes) || !cyclic && len(d.Edges) != edges {
			t.Fatalf("%d places and %d edges for %d nodes and %d edges", len(places), len(d.Edges), len(nodes), edges)
		}
		for _, node := range nodes {
			for _, after := range node.After {
				if !cyclic && left[after] >= left[node.ID] {
					t.Fatalf("%s is not after %s", node.ID, after)
				}
			}
		}
	})
}
