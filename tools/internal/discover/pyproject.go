package discover

import (
	"bytes"
	"cmp"

	"github.com/pelletier/go-toml/v2"
)

func readPyproject(m *manifest) {
	var file struct {
		Project struct {
			RequiresPython string `toml:"requires-python"`
		}
		Tool struct {
			Poetry, Uv, Pdm, Ruff *struct{}
			Mypy                  *struct{ Files, Packages any }
		}
	}
	if toml.Unmarshal(m.text, &file) != nil {
		return
	}
	if versions := file.Project.RequiresPython; versions != "" {
		m.fact("python-version", m.place("requires-python", "="), "The code must run on Python `"+versions+"`.")
	}

	var runner []string
	switch {
	case m.beside("uv.lock") || file.Tool.Uv != nil:
		runner = []string{"uv", "run"}
	case m.beside("poetry.lock") || file.Tool.Poetry != nil:
		runner = []string{"poetry", "run"}
	case m.beside("pdm.lock") || file.Tool.Pdm != nil:
		runner = []string{"pdm", "run"}
	}
	check := func(table, text string, run ...string) {
		place := cmp.Or(m.place("[tool."+table+"]"), m.place("[tool."+run[0]+"]"), m.place("[project]"))
		m.check(run[0], place, text, append(runner, run...)...)
	}
	if bytes.Contains(m.text, []byte("pytest")) || m.beside("pytest.ini") || m.beside("conftest.py") || m.beside("tests/conftest.py") {
		check("pytest.ini_options", "The Python tests pass.", "pytest")
	}
	if file.Tool.Ruff != nil || m.beside("ruff.toml") || m.beside(".ruff.toml") {
		check("ruff.lint", "Ruff finds nothing.", "ruff", "check", "--no-fix", ".")
	}
	switch mypy := file.Tool.Mypy; {
	case mypy == nil:
	case mypy.Files != nil || mypy.Packages != nil:
		check("mypy", "The types check.", "mypy")
	default:
		check("mypy", "The types check.", "mypy", ".")
	}
}
