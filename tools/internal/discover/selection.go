package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file tells whether the call of a test tool picks only some of the tests.

var (
	testEnvironment = lazy.Regexp(`\b(py|3\.|unit|test)`)
	// onlyExcludes matches a filter of .NET, RSpec, pytest or Maven that picks no tests, but leaves some out.
	onlyExcludes = lazy.Regexp(`^(\w+ ?![=~] ?[\w.]+( ?& ?)?)+$|^~[\w:]+$|^not |^(![^,]+,?)+$`)
	// androidTests matches the task for the unit tests of one variant, which is as whole as an Android suite gets.
	androidTests = lazy.Regexp(`^test\w*Debug(UnitTest)?$`)
	// narrowingFlags pick some tests, or run none.
	narrowingFlags = []string{
		"-k", "-t", "-run", "--run", "-bench", "-fuzz", "--filter", "--tests", "-Dtest", "-pl", "-p", "--package", "--test", "--lib", "--bin", "--doc", "--no-run",
		"--group", "--testsuite", "--tag", "--lf", "--last-failed", "--collect-only", "--list", "--help", "--pdb", "--changed", "--project", "--ignored",
		"-DskipTests", "-Dmaven.test.skip", "--grep", "--testNamePattern", "--testPathPattern", "--name",
	}
	filterFlags = []string{"--filter", "--tag", "-pl"}
	// valueFlags take the next word.
	valueFlags = []string{
		"-x", "-n", "-m", "-c", "-e", "-j", "-P", "-T", "-tags", "-timeout", "-count", "--features", "--configuration", "--exclude", "--profile",
		"--extra", "--with", "--verbosity", "--framework", "--solution", "--logger", "--property", "--dist", "--tb", "--filter", "--tag", "-pl", "--exclude-group",
		"-W", "-p", "--cov", "--ignore", "--import-mode", "--color", "--format", "-covermode",
	}
	// plainWords are those of a command line that name a tool or a goal, and pick no test.
	plainWords = strings.Fields(`uv poetry pdm pipenv hatch run python python3 pytest py.test tox nox unittest discover manage.py go gotestsum cargo nextest
		npx bunx pnpm yarn exec vitest jest bun deno gradle gradlew mvn mvnw clean check allTests verify dotnet bundle rspec rake rails php artisan phpunit pest
		swift mix test tests spec .`)
)

func (c command) hasOptions() bool {
	return len(c.env) > 0 || slices.ContainsFunc(c.words, func(word string) bool { return strings.HasPrefix(word, "-") && word != "--frozen" })
}

// namesFolder reports whether pytest is given the usual folder of tests. The project may keep others elsewhere.
func (c command) namesFolder() bool {
	return c.has("pytest") && c.has("tests", "tests/", "test", "test/")
}

func (c command) leavesSomeOut() bool {
	return onlyExcludes().MatchString(c.option(append([]string{"-m"}, filterFlags...)...))
}

func (c command) narrowed() bool {
	return slices.ContainsFunc(c.words, func(word string) bool {
		flag, _, _ := strings.Cut(word, "=")
		if slices.Contains(filterFlags, flag) && onlyExcludes().MatchString(c.option(flag)) {
			return false
		}
		if flag == "-p" && c.has("pytest", "go") {
			return false // There it is for plugins, or for parallel runs.
		}
		if c.has("cargo") && c.has("--tests") && (flag == "--tests" || flag == "--lib") {
			return false // Cargo adds these targets up, and --tests is all of them.
		}
		return slices.Contains(narrowingFlags, flag) && (flag != "--run" || c.has("go"))
	})
}

// runsWholeSuite reports whether a test tool is called with nothing that picks some of the tests, and with files that exist.
func (f *folder) runsWholeSuite(c command) bool {
	program := c.words[0]
	incomplete := c.has("go") && !c.has("./...", "work") || c.has("nextest") && !c.has("run") ||
		c.testEcosystem() == jvm && !c.has("check", "allTests", "functionalTest") && f.hasOtherSuites()
	installed := path.Dir(path.Clean(program)) == f.composerBin() || strings.Contains(program, "/.bin/") || strings.Contains(program, "venv/")
	file := f.s.Files.File(f.path(program))
	missing := strings.Contains(program, "/") && !installed && (!file.Exists || file.Dir)
	if incomplete || missing || c.narrowed() {
		return false
	}
	for i := 0; i < len(c.words); i++ {
		word := c.words[i]
		switch {
		case word == "-m" && slices.Contains(c.words[:i], "pytest") && !strings.Contains(c.line(), " -m not "):
			return false // It picks the tests that have a mark.
		case word == "-e" && c.has("tox") && !testEnvironment().MatchString(c.option("-e")):
			return false
		case word == "-x" && c.has("pytest"), word == "--cov" && strings.HasPrefix(c.option("--cov"), "-"):
		case word == "-v" && c.has("dotnet"):
			i++
		case slices.Contains(valueFlags, word):
			i++
		case word == "./..." || word == "work":
			if !c.has("go", "gotestsum") {
				return false
			}
		case strings.Trim(word, "0123456789") == "": // It is a flag's value.
		case strings.HasPrefix(word, "-"), androidTests().MatchString(word):
		case c.testEcosystem() == jvm && c.has("test") && strings.HasSuffix(word, "Test") && !servicesNeeded().MatchString(word): // Gradle adds up its tasks.
		case !slices.Contains(plainWords, path.Base(word)) || i > 0 && strings.Contains(path.Clean(word), "/") && !strings.Contains(word, "bin/"):
			return false
		}
	}
	return true
}
