package discover

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/cairn/cairn/policy/mention"
	"github.com/cairn/cairn/schemas/lazy"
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
		return slices.Concat(f.pytestPrefix(), []string{"pytest"}, f.withoutSubprojects())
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

var (
	unitFolder       = lazy.Regexp(`^tests?/unit(_?tests)?/?$`)
	labelsUnitTests  = lazy.Regexp(`(?i)^\W*(run )?(all )?(the )?unit tests\W*($|\()`)
	integrationNeeds = lazy.Regexp(`(?i)\b(integration|e2e|smoke)\b.*\b(requires?|needs?)\b.*(keys?|credentials|docker|tokens?|running|server)`)
)

// withoutUnitFolder takes the folder of unit tests out of a call, if the instructions say that the other tests need keys or services.
func (f *folder) withoutUnitFolder(c command, code mention.Code) command {
	isLabelled := labelsUnitTests().MatchString(code.Lead) || labelsUnitTests().MatchString(after(code))
	isUnitFolder := func(word string) bool {
		return unitFolder().MatchString(word) || isLabelled && f.has(path.Clean(word)+"/__init__.py")
	}
	setsOthersApart := func(file string) bool { return integrationNeeds().MatchString(f.text(file)) }
	if slices.ContainsFunc(c.words, isUnitFolder) && slices.ContainsFunc(f.instructions(), setsOthersApart) {
		c.words = slices.DeleteFunc(slices.Clone(c.words), isUnitFolder)
	}
	return c
}

// hasOwnEnvironment reports whether a project locks its own dependencies, which the one around it need not have.
func (f *folder) hasOwnEnvironment() bool { return f.has("uv.lock", "poetry.lock", "pdm.lock") }

// withoutSubprojects gives the flags that keep pytest out of the projects below that have their own environments.
func (f *folder) withoutSubprojects() (flags []string) {
	if strings.Contains(f.text("pyproject.toml")+f.text("pytest.ini"), "testpaths") {
		return nil
	}
	for _, below := range f.components()[1:] {
		if below.hasOwnEnvironment() && below.mayHaveTests(python) {
			flags = append(flags, "--ignore="+strings.TrimPrefix(below.dir, f.dir+"/"))
		}
	}
	return flags
}

// lacksPythonTool reports whether a command needs settings or a plugin that the project does not have.
func (f *folder) lacksPythonTool(c command) bool {
	switch {
	case c.has("tox"):
		return !f.has("tox.ini", "tox.toml") && !strings.Contains(f.text("pyproject.toml"), "[tool.tox") && !strings.Contains(f.text("setup.cfg"), "[tox:")
	case c.has("nox"):
		return !f.has("noxfile.py")
	case c.has("pytest") && c.has("-n"):
		return !strings.Contains(f.buildTexts("{*.toml,*.cfg,setup.py,*requirements*,Pipfile}"), "xdist")
	}
	return false
}

// canRun reports whether the project's environment has a tool. With no manager of environments, the user's own may.
func (f *folder) canRun(tool string) bool {
	declared := regexp.MustCompile(`(?m)["']` + tool + `["'\[ <>=~]|^` + tool + ` *=`)
	return f.pythonPrefix() == nil || declared.MatchString(f.text("pyproject.toml")+f.text("Pipfile")+f.text(f.first("uv.lock", "poetry.lock")))
}

// toxCommands gives the lines of tox.ini for the environments that a command runs.
func (f *folder) toxCommands(c command) string {
	sections := strings.Split("\n"+f.text("tox.ini"), "\n[")
	environments := c.line()
	if !strings.Contains(environments, " -e") {
		for _, section := range sections {
			if strings.HasPrefix(section, "tox]") {
				environments = section
			}
		}
	}
	var body strings.Builder
	for _, section := range sections {
		title, rest, _ := strings.Cut(section, "]")
		name, isEnvironment := strings.CutPrefix(title, "testenv")
		if _, commands, found := strings.Cut(rest, "\ncommands"); found && isEnvironment && strings.Contains(environments, strings.TrimPrefix(name, ":")) {
			for i, row := range strings.Split(commands, "\n") {
				if i > 0 && row != "" && row[0] != ' ' && row[0] != '\t' {
					break
				}
				body.WriteString(strings.TrimLeft(row, " =") + "\n")
			}
		}
	}
	return body.String()
}
