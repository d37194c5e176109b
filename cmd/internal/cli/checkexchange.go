package cli

import (
	"encoding/json"
	"fmt"
	"os"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/tools/checks"
)

func exportObservations(file schemas.Observations, name string) error {
	data, err := json.MarshalIndent(file, "", "  ")
	if err != nil {
		return err
	}
	if name == "-" {
		return printText(string(data))
	}
	if err := os.WriteFile(name, append(data, '\n'), 0o666); err != nil {
		return schemas.BadInput("--export", fmt.Sprintf("cannot write %s: %s", name, disk.Cause(err)), "name a file in a folder that exists")
	}
	return nil
}

func importObservations(s *store.Snapshot, name string) (output, error) {
	data, err := readInput("--import", name, checks.MaxImportBytes)
	if err != nil {
		return output{}, err
	}
	report, err := checks.Import(s, data)
	var lines []string
	refused := false
	for _, entry := range report.Observations {
		if entry.Refused == "" {
			lines = append(lines, fmt.Sprintf("%s: %s%s", entry.Case, entry.Outcome, matrix.From(entry.Origin)))
			continue
		}
		refused = true
		lines = append(lines, fmt.Sprintf("%s: refused, since %s", entry.Case, entry.Refused))
	}
	return output{report, linesText(lines), holdIf(refused)}, err
}
