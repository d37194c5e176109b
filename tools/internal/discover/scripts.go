package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/store"
)

var (
	// wholeSuites are the names of scripts that by custom run all tests, the likeliest first. A colon stands for - and _ too.
	wholeSuites = []string{"test:all", "tests:all", "all:tests", "test", "tests", "test:run", "test:ci", "ci:test", "test:once", "test:test", "tests:test", "tests:run"}
	// unitSuites and mainSuites may leave some tests out, so they serve only where no script runs all.
	unitSuites = []string{"test:unit", "tests:unit", "unit:test", "unit:tests", "unittest", "unittests", "unit", "ci:unit"}
	mainSuites = append(slices.Clone(unitSuites), "test:js", "jest", "vitest", "phpunit", "pytest")
	// coverageSuites run the tests with more cost, so they serve only where nothing else is safe.
	coverageSuites = []string{"test:race", "test:coverage", "test:cov", "coverage"}
	// linters are the names of the other scripts that by custom verify.
	linters = []string{"lint", "lint:check", "typecheck", "type-check", "type:check", "check-types", "check:types", "check", "format:check"}
)

// suiteRank orders the names of test scripts, and is -1 for any other.
func suiteRank(name string) int {
	return slices.Index(slices.Concat(wholeSuites, mainSuites), suiteName(name))
}

// suiteName spells a script's name as the lists above do.
var suiteName = strings.NewReplacer("-", ":", "_", ":").Replace

func isLesserSuite(name string) bool {
	return suiteRank(name) >= len(wholeSuites) || slices.Contains(coverageSuites, name)
}

// isWholeSuite reports whether a command calls a script whose name says that it runs all tests.
func (t *tree) isWholeSuite(c command) bool {
	called := t.call(c)
	return called != nil && len(called.arguments) > 0 && suiteRank(called.arguments[0]) >= 0 && !isLesserSuite(called.arguments[0])
}

var specialTests = lazy.Regexp(`(?i)cov|watch|bench|perf|smoke|live|types?\b|doc|browser|update|lint|\bint\b|acc|fuzz|example|visual`)

// isEverydayName reports whether a script's name says that it runs tests, and none of a special kind.
func isEverydayName(name string) bool {
	return (strings.Contains(name, "test") || suiteRank(name) >= 0) && !servicesNeeded().MatchString(name) && !specialTests().MatchString(name)
}

// runsWholeSuites reports whether a script runs tests, and picks no part of them. JavaScript's tools have too many forms to tell.
func (t *tree) runsWholeSuites(c command) bool {
	tools := slices.DeleteFunc(t.expand(c), func(step command) bool { return !step.runsTests() || t.runsScript(step) })
	return len(tools) > 0 && !slices.ContainsFunc(tools, func(step command) bool {
		return !step.testsJavaScript() && !t.folder(step.dir).runsWholeSuite(step)
	})
}

func (f *folder) scriptCandidate(r *runner, name string) candidate {
	words := f.invocation(r, name)
	program := words[0]
	if r == rakeTasks {
		program = "rake"
	}
	return candidate{command: command{dir: f.dir, words: words}, id: store.Slug(program + " " + name), source: f.scriptsOf(r)[name].source}
}

// testScripts gives the folder's scripts that run its tests, the likeliest first.
func (f *folder) testScripts() []candidate {
	all := f.scriptsNamed(slices.Concat(wholeSuites, mainSuites))
	if len(all) == 0 && len(f.ecosystems()) == 0 && f.has("test", "tests") && f.scriptsOf(makeTargets)["check"].source != "" {
		return []candidate{f.scriptCandidate(makeTargets, "check")} // It is GNU's name for the tests.
	}
	if f.rakeSuites() > 1 {
		rake := f.scriptCandidate(rakeTasks, "default")
		rake.words = rake.words[:len(rake.words)-1]
		return slices.Insert(all, 0, rake)
	}
	return all
}

// suitesBelow gives the usual commands for the folders that a test script enters and that the tree leaves out.
// They serve where the script's other steps rewrite files.
func (f *folder) suitesBelow() (all []candidate) {
	for _, script := range f.scriptsNamed(wholeSuites) {
		steps := f.expand(script.command)
		if !slices.ContainsFunc(steps, f.rewrites) {
			break
		}
		for _, step := range steps {
			if ecosystem := step.testEcosystem(); ecosystem != "" && !slices.Contains(f.dirs, step.dir) {
				if usual, found := f.folder(step.dir).defaultTest(ecosystem); found && len(usual.words) > 0 {
					all = append(all, usual)
				}
			}
		}
	}
	return all
}

// toolAlone is the tool of the folder's test script with its options, for where the script itself is unsafe.
func (f *folder) toolAlone() (all []candidate) {
	for _, script := range f.scriptsNamed([]string{"test"}) {
		tools := slices.DeleteFunc(f.expand(script.command), func(step command) bool { return step.dir != f.dir || !step.runsTests() || f.call(step) != nil })
		if len(tools) != 1 {
			continue
		}
		tool := command{dir: f.dir, words: slices.DeleteFunc(slices.Clone(tools[0].words), unaskedFlag().MatchString)}
		// A script that builds its command line in a variable leaves an empty setting before it.
		tool.env = slices.DeleteFunc(slices.Clone(tools[0].env), func(setting string) bool { return strings.HasSuffix(setting, "=") })
		isJavaScript := tool.testsJavaScript()
		if strings.ContainsAny(tool.line(), "${>") || !isJavaScript && (!f.runsWholeSuite(tool) || !tool.hasOptions()) {
			continue // With no options, the ecosystem's default serves.
		}
		alone := candidate{command: tool, id: store.Slug(path.Base(tool.words[0]) + " test"), source: script.source}
		alone.words = f.completed(tool)
		if isJavaScript && !slices.Contains([]string{"node", "bun", "deno", "npx", "bunx", "pnpm", "yarn"}, tool.words[0]) {
			alone.words = append(f.launcher(), tool.words...)
		}
		all = append(all, alone)
	}
	return all
}

// unaskedFlag matches what a script adds to a tool's call, and a check has no use for.
var unaskedFlag = lazy.Regexp(`^(--watch(All)?|--ui|2>&1|-coverprofile=.*|-Dmaven.test.failure.ignore.*)$`)

func (f *folder) scriptsNamed(names []string) []candidate {
	var all []candidate
	for _, name := range names {
		for _, r := range runners {
			for _, spelt := range slices.Compact([]string{name, strings.ReplaceAll(name, ":", "-"), strings.ReplaceAll(name, ":", "_")}) {
				if f.scriptsOf(r)[spelt].source != "" {
					all = append(all, f.scriptCandidate(r, spelt))
				}
			}
		}
	}
	return all
}

// testsAmong gives the folder's scripts of any name that some commands, such as CI's, call for whole suites of tests.
func (f *folder) testsAmong(commands []command) (all []candidate) {
	for _, c := range commands {
		called := f.call(c)
		if called == nil || c.dir != f.dir || called.dir != f.dir || len(called.arguments) == 0 || len(called.filters) > 0 || !isEverydayName(called.arguments[0]) {
			continue
		}
		name := called.arguments[0]
		if suiteRank(name) < 0 && f.scriptsOf(called.runner)["test"].source != "" && slices.ContainsFunc(f.expand(c), command.testsJavaScript) {
			continue // Beside the script for all, it is for a part, which its tool's words may not show.
		}
		next := f.scriptCandidate(called.runner, name)
		if called.allMembers {
			next.words = f.inEachPackage(name)
			next.source = f.place("package.json", `"name"`)
		}
		if len(next.words) > 0 && next.source != "" && f.runsWholeSuites(next.command) {
			all = append(all, next)
		}
	}
	return all
}
