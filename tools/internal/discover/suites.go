package discover

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// suite is the tests of one ecosystem in one folder.
type suite struct {
	dir, ecosystem string
	tool           string // if it is one of javascriptTools, none of which runs another's tests
}

var javascriptTools = []string{"jest", "vitest", "mocha", "ava"}

// reach is the folder that holds a suite's code. A solution may list projects beside its own folder,
// and a package of tests is about the code around it.
func (f *finder) reach(one suite) string {
	here := f.folder(one.dir)
	leaves := func(name string) bool { return strings.Contains(strings.ReplaceAll(here.text(name), `\`, "/"), `"../`) }
	if one.ecosystem == dotnet && slices.ContainsFunc(here.solutions(), leaves) || slices.Contains([]string{"test", "tests"}, path.Base(one.dir)) {
		return path.Dir(one.dir)
	}
	return one.dir
}

func (f *finder) runsMembers(c command) bool {
	called := f.call(c)
	return called != nil && called.allMembers && strings.Contains(c.line(), "test")
}

// suitesOf gives the suites that a command's steps run.
func (f *finder) suitesOf(c candidate, steps []command) []suite {
	var suites []suite
	for _, step := range steps {
		if ecosystem := step.testEcosystem(); ecosystem != "" {
			suites = append(suites, suite{f.testedFolder(step, ecosystem), ecosystem, step.among(javascriptTools)})
			modules := f.modulesOf(step, steps)
			for _, dir := range f.dirs {
				if (step.roams && under(dir, step.dir) || slices.Contains(modules, dir)) && f.folder(dir).buildFile(ecosystem) != "" {
					suites = append(suites, suite{dir: dir, ecosystem: ecosystem})
				}
			}
		}
		switch called := f.call(step); {
		case called == nil || len(called.filters) > 0:
		case called.allMembers && strings.Contains(step.line(), "test"):
			suites = append(suites, suite{dir: called.dir, ecosystem: javascript})
		case called.dir != c.dir && called.runner.ecosystem != "" && len(called.arguments) > 0 && suiteRank(called.arguments[0]) >= 0:
			// Another folder's test script runs its suite, also with a tool that is not known here.
			suites = append(suites, suite{dir: called.dir, ecosystem: called.runner.ecosystem})
		}
	}
	if len(suites) > 0 {
		return suites
	}
	called := f.call(c.command)
	if called != nil && slices.ContainsFunc(called.arguments, func(name string) bool { return strings.HasSuffix(name, "js") }) {
		return append(suites, suite{dir: steps[len(steps)-1].dir, ecosystem: javascript})
	}
	// The tool is none that is known here, so the script's name must be believed.
	if called != nil && called.runner.ecosystem != "" {
		return append(suites, suite{dir: called.dir, ecosystem: called.runner.ecosystem})
	}
	suites = append(suites, suite{dir: c.dir, ecosystem: ""})
	if slices.ContainsFunc(steps, func(step command) bool { return step.has("dotnet") }) {
		suites = append(suites, suite{dir: c.dir, ecosystem: dotnet}) // It is a build script, which may lie above the solution.
	}
	for _, ecosystem := range f.folder(c.dir).ecosystems() {
		suites = append(suites, suite{dir: c.dir, ecosystem: ecosystem})
	}
	return suites
}

// testedFolder is the step's own folder or, if that has no build file of the ecosystem, the one below that it names.
func (f *finder) testedFolder(step command, ecosystem string) string {
	if slices.Contains(f.folder(step.dir).ecosystems(), ecosystem) {
		return step.dir
	}
	for _, word := range step.words {
		first, _, _ := strings.Cut(strings.TrimPrefix(word, "./"), "/")
		dir := path.Join(step.dir, first)
		if slices.Contains(f.dirs, dir) && slices.Contains(f.folder(dir).ecosystems(), ecosystem) {
			return dir
		}
	}
	return step.dir
}

// scope is the nearest folder that holds the code of all the suites.
func (f *finder) scope(suites []suite) string {
	scope := suites[0].dir
	for _, one := range suites {
		for !under(f.reach(one), scope) {
			scope = path.Dir(scope)
		}
	}
	return scope
}

// covers reports whether some choices together run each suite of another.
func (f *finder) covers(choices []choice, other choice) bool {
	return !slices.ContainsFunc(other.suites, func(one suite) bool {
		return !slices.ContainsFunc(choices, func(c choice) bool { return f.runs(c, one) })
	})
}

// replaces reports whether a choice runs all that another does: in a folder below, or by the very same steps.
func (f *finder) replaces(c, other choice) bool {
	isOwn := func(step command) bool { return step.runsTests() && !slices.ContainsFunc(c.steps, step.equals) }
	return f.covers([]choice{c}, other) && slices.ContainsFunc(other.steps, command.runsTests) &&
		(f.scope(other.suites) != c.dir || !slices.ContainsFunc(other.steps, isOwn))
}

// runs reports whether a choice runs a suite, in the suite's folder or from one above.
func (f *finder) runs(c choice, one suite) bool {
	return slices.ContainsFunc(c.suites, func(own suite) bool {
		switch {
		case one.ecosystem == "":
			return own.dir == one.dir || own.dir == "."
		case own.ecosystem != one.ecosystem || !under(one.dir, own.dir):
			return false
		}
		return own.dir == one.dir || f.folder(own.dir).reachesDown(one.ecosystem) && !f.standsAlone(one, own, c)
	})
}

// standsAlone reports whether a suite is no part of one above it, which a choice runs.
func (f *finder) standsAlone(one, above suite, c choice) bool {
	switch one.ecosystem {
	case rust:
		return f.folder(one.dir).reachesDown(rust)
	case python:
		return f.folder(one.dir).hasOwnEnvironment() && !slices.ContainsFunc(c.steps, func(step command) bool { return step.names(one.dir) })
	case javascript:
		return c.partial || !f.folder(above.dir).hasMember(one.dir) || above.tool != one.tool && above.tool != "" && one.tool != ""
	}
	return false
}

var (
	sourceFiles = map[string]func() *regexp.Regexp{javascript: lazy.Regexp(`\.[cm]?[jt]sx?$`), python: lazy.Regexp(`\.py$`), rust: lazy.Regexp(`\.rs$`)}
	testFile    = lazy.Regexp(`(?i)test|spec`)
	notTest     = lazy.Regexp(`^bench|(^|/)(setupTests|(vitest|jest)\.(config|setup))\.\w+$`)
	jvmTestFile = lazy.Regexp(`(^|/)(src/\w*Test|test)/.*\.\w+$`)
	rustTest    = lazy.Regexp("test\\b[^\"]*\\]|```")
)

// lacksTests reports whether a choice would leave out most tests of its suite, or its tool would find none, as in a folder made from a template.
func (f *finder) lacksTests(c choice) bool {
	if slices.ContainsFunc(c.steps, func(step command) bool { return f.folder(step.dir).missesJVMModules(step) || f.lacksSettings(step) }) {
		return true
	}
	return slices.ContainsFunc(c.steps, command.runsTests) && !slices.ContainsFunc(c.suites, func(one suite) bool { return f.folder(one.dir).mayHaveTests(one.ecosystem) })
}

func (f *folder) mayHaveTests(ecosystem string) bool {
	// An app's Android shell, a build's own plugins or a bill of materials tend to have none.
	if ecosystem == jvm && f.dir != "." {
		return f.hasFile(func(name string) bool {
			return jvmTestFile().MatchString(name) && !strings.HasPrefix(path.Base(name), "Example")
		})
	}
	isSource, known := sourceFiles[ecosystem]
	return !known || !f.hasFile(isSource().MatchString) || f.hasFile(func(name string) bool {
		return isSource().MatchString(name) && !notTest().MatchString(name) && (testFile().MatchString(name) || ecosystem == rust && rustTest().MatchString(f.text(name)))
	})
}

var settingsFile = lazy.Regexp(`^[\w./-]+\.(xml|dist|[cm]?[jt]s|json|ini|toml)$`)

// lacksSettings reports whether a test tool is given a file of settings that is gone, and that no developer is meant to make.
func (t *tree) lacksSettings(step command) bool {
	file := step.option("-c", "--config", "--configuration")
	if !step.runsTests() || step.roams || t.call(step) != nil || step.has("docker", "docker-compose") || !settingsFile().MatchString(file) {
		return false
	}
	here := t.folder(step.dir)
	return !path.IsAbs(file) && !strings.Contains(file, "node_modules") && !t.s.Files.File(here.path(file)).Exists && !here.ignores(file)
}
