package checks

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/results"
)

// MaxImportBytes is the size of the largest file of observations.
const MaxImportBytes = 64 << 20

// Import keeps the observations that agree with themselves, with the approved checks and with the present files.
func Import(s *store.Snapshot, data []byte) (report schemas.ImportedObservations, err error) {
	file, err := parseObservations(data)
	if err != nil {
		return report, err
	}
	judge := matrix.NewJudge(s.Facts())
	origin := results.Label("imported", file.Origin)
	for _, observation := range judge.InImportOrder(file.Observations) {
		entry := schemas.ImportedObservation{Case: observation.Case, Outcome: observation.Outcome}
		if err := importOne(s, judge, observation, origin); err != nil {
			entry.Refused = err.Error()
		} else {
			entry.Origin = origin
		}
		report.Observations = append(report.Observations, entry)
	}
	return report, nil
}

func parseObservations(data []byte) (file schemas.Observations, err error) {
	const fix = "name a file that `cairn check --export` wrote"
	err = json.Unmarshal(data, &file)
	switch {
	case file.SchemaVersion > schemas.FormatVersion:
		return file, schemas.BadInput("--import", fmt.Sprintf("its schemaVersion %d is newer than this build reads", file.SchemaVersion), "upgrade Cairn")
	case err != nil:
		return file, schemas.BadInput("--import", "it cannot be read: "+err.Error(), fix)
	case len(file.Observations) == 0:
		return file, schemas.BadInput("--import", "it holds no observation", fix+", after the checks have run")
	}
	return file, nil
}

func importOne(s *store.Snapshot, judge *matrix.Judge, o schemas.Observation, origin string) error {
	nodes, err := judge.Named("case", o.Case)
	if bad, ok := errors.AsType[*schemas.InputError](err); ok {
		return errors.New(bad.Cause)
	}
	if err := results.Verify(o); err != nil {
		return err
	}
	if err := judge.Accepts(nodes[0], o); err != nil {
		return err
	}
	cache := s.Checks.Results()
	inputs, err := cache.Scan(nodes[0].InputFiles())
	if err != nil {
		return err
	}
	defer judge.Forget(nodes[0])
	return cache.Own.Record(results.Adopt(o, origin), inputs)
}
