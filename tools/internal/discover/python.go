package discover

import (
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// pythonPrefix runs a tool in the project's environment.
func (f *folder) pythonPrefix() []string {
	for _, tool := range []string{"uv", "poetry", "pdm"} {
		if f.has(tool+".lock") || strings.Contains(f.text("pyproject.toml"), "[tool."+tool+"]") {
			return []string{tool, "run"}
		}
	}
	if f.has("Pipfile") {
		return []string{"pipenv", "run"}
	}
	// A library may use uv and keep no lock file. Unless git ignores that file, uv would add it to the project.
	asksForUV := slices.ContainsFunc(f.instructions(), func(file string) bool { return strings.Contains(f.text(file), "uv run ") })
	if asksForUV && f.ignores("uv.lock") {
		return []string{"uv", "run"}
	}
	return nil
}

func (f *folder) pythonTest() []string {
	settings := f.text("pyproject.toml") + f.text("setup.cfg") + f.text("tox.ini") + f.text("requirements.txt") + f.text("requirements-dev.txt") + f.text("pixi.toml")
	switch {
	case strings.Contains(settings, "pytest") || f.has("pytest.ini", "conftest.py", "tests/conftest.py"):
		return append(f.pytestPrefix(), "pytest")
	case f.has("manage.py"):
		return append(f.pythonPrefix(), "python", "manage.py", "test")
	case f.has("tests/__init__.py"):
		return append(f.pythonPrefix(), "python", "-m", "unittest")
	}
	return nil
}

// pytestPrefix runs pytest in an environment that has it, and has each package of a workspace.
func (f *folder) pytestPrefix() []string {
	prefix := append(f.pythonPrefix(), f.pytestSource()...)
	if slices.Contains(prefix, "uv") && strings.Contains(f.text("pyproject.toml"), "[tool.uv.workspace]") {
		prefix = append(prefix, "--all-packages")
	}
	return prefix
}

// pytestSource names the extra or the group that has pytest, where uv would not install it by itself.
func (f *folder) pytestSource() []string {
	var file struct {
		Project struct {
			Extras map[string][]any `toml:"optional-dependencies"`
		}
		Groups map[string][]any `toml:"dependency-groups"`
	}
	if !slices.Contains(f.pythonPrefix(), "uv") || toml.Unmarshal([]byte(f.text("pyproject.toml")), &file) != nil {
		return nil
	}
	hasPytest := func(requirements []any) bool { return strings.Contains(fmt.Sprint(requirements), "pytest") }
	for _, name := range []string{"dev", "test", "tests", "testing"} {
		switch {
		case hasPytest(file.Groups[name]) && name == "dev":
			return nil
		case hasPytest(file.Groups[name]):
			return []string{"--group", name}
		case hasPytest(file.Project.Extras[name]):
			return []string{"--extra", name}
		}
	}
	return nil
}
