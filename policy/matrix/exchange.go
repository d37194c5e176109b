package matrix

import (
	"cmp"
	"errors"
	"slices"

	"github.com/cairn/cairn/schemas"
)

// Exportable gives the latest observation on the present files of each case, and of its providers.
func (j *Judge) Exportable(nodes []*Node) []schemas.Observation {
	observations := []schemas.Observation{}
	for _, node := range Schedule(nodes) {
		if latest := j.Assess(node).Latest; latest != nil && latest.Outcome != schemas.Unavailable && len(latest.Disturbed) == 0 {
			observation := *latest
			observation.Runtime.Search, observation.Origin = "", ""
			observations = append(observations, observation)
		}
	}
	return observations
}

// InImportOrder puts providers first, since a dependent is judged by their results.
func (j *Judge) InImportOrder(observations []schemas.Observation) []schemas.Observation {
	order := Names(Schedule(j.All()))
	return slices.SortedStableFunc(slices.Values(observations), func(a, b schemas.Observation) int {
		return cmp.Compare(slices.Index(order, a.Case), slices.Index(order, b.Case))
	})
}

// Accepts gives nil if an observation from elsewhere is of this case as it is approved, on the present files.
func (j *Judge) Accepts(node *Node, o schemas.Observation) error {
	switch here := j.Assess(node); {
	case here.Basis.Case == "":
		return errors.New(here.Detail)
	case o.Case != here.Name || o.Definition != here.Basis.Definition:
		return errors.New("it is of another definition of the check")
	case o.Inputs != here.Basis.Inputs && !here.Declared():
		return errors.New("it was made on other files than the present ones; the imported file counts too, unless git ignores it or it is outside the project")
	case o.Inputs != here.Basis.Inputs, !here.holds(o):
		return errors.New("it was made on other files than the present ones")
	case o.Providers != here.Basis.Providers:
		return errors.New("it was made with other results of its providers")
	case o.Met && (o.Outcome == schemas.Failed) != (here.Expect == schemas.ExpectFailure):
		return errors.New("its outcome is not the one that the check expects")
	}
	return nil
}
