package cli

import (
	"encoding/json"
	"fmt"
	"io"
	"os"

	"github.com/cairn/cairn/cmd/internal/runner"
	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/secrets"
	"github.com/cairn/cairn/tools"
)

const maxObservationsFile = 64 << 20

func printMatrix(report schemas.Matrix, format string, chosen chosenChecks) (err error) {
	report.Ready = report.Ready && len(chosen.withheld) == 0
	secrets.RedactFields(&report.Cases)
	if format == "json" {
		err = printJSON(report)
	} else {
		err = printText(matrix.Markdown(report))
	}
	if err == nil && !report.Ready {
		return exitCode(tools.ExitHold)
	}
	return err
}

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

func readObservations(name string) (file schemas.Observations, err error) {
	const fix = "name a file that `cairn check --export` wrote"
	source := os.Stdin
	if name != "-" {
		if source, err = os.Open(name); err != nil {
			return file, schemas.BadInput("--import", fmt.Sprintf("cannot open %s: %s", name, disk.Cause(err)), fix)
		}
		defer source.Close()
	}
	data, err := io.ReadAll(io.LimitReader(source, maxObservationsFile+1))
	if len(data) > maxObservationsFile {
		return file, schemas.BadInput("--import", fmt.Sprintf("it is past the limit of %d MiB", maxObservationsFile>>20), "export fewer checks at a time")
	}
	if err == nil {
		err = json.Unmarshal(disk.Text(data), &file)
	}
	switch {
	case file.SchemaVersion > schemas.FormatVersion:
		return file, schemas.BadInput("--import", fmt.Sprintf("its schemaVersion %d is newer than this build reads", file.SchemaVersion), "upgrade Cairn")
	case err != nil:
		return file, schemas.BadInput("--import", "it cannot be read: "+disk.Cause(err), fix)
	case len(file.Observations) == 0:
		return file, schemas.BadInput("--import", "it holds no observation", fix+", after the checks have run")
	}
	return file, nil
}

func importObservations(s *store.Snapshot, name string, asJSON bool) error {
	file, err := readObservations(name)
	if err != nil {
		return err
	}
	report, code, text := runner.Import(s, file), tools.ExitReady, ""
	for _, entry := range report {
		line := fmt.Sprintf("%s: %s%s", entry.Case, entry.Outcome, matrix.From(entry.Origin))
		if entry.Refused != "" {
			line, code = fmt.Sprintf("%s: refused, since %s", entry.Case, entry.Refused), tools.ExitHold
		}
		text += plain.Line(line) + "\n"
	}
	if asJSON {
		err = printJSON(struct {
			Observations []runner.Imported `json:"observations"`
		}{report})
	} else {
		err = printText(text)
	}
	if err != nil {
		return err
	}
	return exitWith(code)
}
