package runner

import (
	"cmp"
	"errors"
	"slices"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/results"
)

// Export gives the latest observation on the present files of each case, and of its providers.
func Export(judge *matrix.Judge, nodes []*matrix.Node) schemas.Observations {
	file := schemas.Observations{SchemaVersion: schemas.FormatVersion, Origin: results.Origin(), Observations: []schemas.Observation{}}
	for _, node := range matrix.Schedule(nodes) {
		if latest := judge.Standing(node).Latest; latest != nil && latest.Outcome != schemas.Unavailable {
			observation := *latest
			observation.Runtime.Search, observation.Origin = "", ""
			file.Observations = append(file.Observations, observation)
		}
	}
	return file
}

// Imported says what became of one observation of a file.
type Imported struct {
	Case    string `json:"case"`
	Outcome string `json:"outcome"`
	Origin  string `json:"origin,omitempty"`
	Refused string `json:"refused,omitempty"`
}

// Import keeps the observations that agree with themselves, with the approved checks and with the present files.
func Import(s *store.Snapshot, file schemas.Observations) []Imported {
	judge := matrix.NewJudge(s.Facts())
	// Providers come first, since a dependent is judged by their results.
	order := matrix.Names(matrix.Schedule(judge.All()))
	observations := slices.SortedStableFunc(slices.Values(file.Observations), func(a, b schemas.Observation) int {
		return cmp.Compare(slices.Index(order, a.Case), slices.Index(order, b.Case))
	})
	report := make([]Imported, len(observations))
	for i, observation := range observations {
		report[i] = Imported{Case: observation.Case, Outcome: observation.Outcome}
		origin := results.Label("imported", file.Origin)
		if err := importOne(s, judge, observation, origin); err != nil {
			report[i].Refused = err.Error()
		} else {
			report[i].Origin = origin
		}
	}
	return report
}

func importOne(s *store.Snapshot, judge *matrix.Judge, o schemas.Observation, origin string) error {
	nodes, err := judge.Named("case", o.Case)
	if bad, ok := errors.AsType[*schemas.InputError](err); ok {
		return errors.New(bad.Cause)
	}
	if err := results.Verify(o); err != nil {
		return err
	}
	switch standing := judge.Standing(nodes[0]); {
	case standing.Basis.Case == "":
		return errors.New(standing.Detail)
	case o.Case != standing.Name || o.Definition != standing.Basis.Definition:
		return errors.New("it is of another definition of the check")
	case o.Inputs != standing.Basis.Inputs && !standing.Declared():
		return errors.New("it was made on other files than the present ones; the imported file counts too, unless git ignores it or it is outside the project")
	case o.Inputs != standing.Basis.Inputs:
		return errors.New("it was made on other files than the present ones")
	case o.Providers != standing.Basis.Providers:
		return errors.New("it was made with other results of its providers")
	case o.Met && (o.Outcome == schemas.Failed) != (standing.Expect == schemas.ExpectFailure):
		return errors.New("its outcome is not the one that the check expects")
	}
	cache := s.Checks.Results()
	inputs, err := cache.Scan(nodes[0].InputFiles())
	if err != nil {
		return err
	}
	defer judge.Forget(nodes[0])
	return cache.Own.Record(results.Adopt(o, origin), inputs)
}
