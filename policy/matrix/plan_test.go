package matrix_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/seeded"
)

// Whatever the checks say of each other, cycles included, a schedule can be run from first to last.
func TestEveryScheduleHasProvidersFirst(t *testing.T) {
	ids := []string{"a", "b", "c", "d"}
	providers := rapid.SliceOfN(rapid.SampledFrom(append([]string{"a@x", "unknown"}, ids...)), 0, 2)
	seeded.Check(t, 2000, func(t *rapid.T) {
		contract := &schemas.Contract{}
		for _, id := range ids {
			check := schemas.Check{Run: []string{"true"}, DependsOn: providers.Draw(t, "dependsOn"), Observes: providers.Draw(t, "observes")}
			if rapid.Bool().Draw(t, "targets") {
				check.Targets = []schemas.Target{{Name: "x"}, {Name: "y"}}
			}
			contract.Items = append(contract.Items, &schemas.Item{ID: id, Kind: schemas.ItemCheck, Standing: schemas.Approved, Check: check})
		}
		nodes, err := matrix.NewPlan(contract, "linux/amd64").Named("id", rapid.SampledFrom(ids).Draw(t, "asked"))
		if err != nil {
			t.Fatal(err)
		}
		order := matrix.Schedule(nodes)
		for i, node := range order {
			if node.Fault == "" && len(node.Providers) < len(node.DependsOn)+len(node.Observes) {
				t.Fatalf("%s lost a provider, and would still run", node.Name)
			}
			for _, provider := range node.Providers {
				if !slices.Contains(order[:i], provider.Node) {
					t.Fatalf("%s comes before %s in %v", node.Name, provider.Name, matrix.Names(order))
				}
			}
		}
	})
}
