package discover

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

// This file swaps a test script for a twin of it that serves better as a check.
// A check that passes on few machines proves nothing on the others.

var (
	servicesNeeded = lazy.Regexp(`(?i)e2e|integration|playwright|cypress|docker|\b(api|live)[-_]tests`)
	endToEnd       = lazy.Regexp(`(?i)e2e|playwright test|cypress run`)
	sparesSome     = lazy.Regexp(` (-short|-m not|--ignore\S*) `)
)

// bestTwin gives the script that should stand for a candidate, or the candidate.
func (f *finder) bestTwin(c candidate) candidate {
	for _, twin := range append(f.twinsOf(c), c) {
		if !f.isSafe(twin.command) {
			twin = f.withoutWriters(twin)
		}
		if f.isSafe(twin.command) {
			return twin
		}
	}
	return c
}

func (f *finder) twinsOf(c candidate) []candidate {
	called := f.call(c.command)
	if called == nil || len(called.arguments) != 1 {
		return nil
	}
	here, steps := f.folder(called.dir), f.expand(c.command)
	switch {
	case f.runsInCI(c.command):
	case strings.Contains(called.arguments[0], "all") && here.scriptsOf(called.runner)["test"].source != "" && (here.namesOnlyTest() || here.asksMoreThanTest(called.runner, steps)):
		test := here.scriptCandidate(called.runner, "test")
		return append(f.twinsOf(test), test)
	case !isLesserSuite(called.arguments[0]) && here.includesEndToEnd(called.runner, steps):
		return here.scriptsNamed(unitSuites)
	case slices.ContainsFunc(steps, command.watchesOutsideCI):
		return slices.DeleteFunc(here.testsAmong(f.ci()), func(twin candidate) bool {
			return !f.isWholeSuite(twin.command) || slices.ContainsFunc(f.expand(twin.command), command.watchesOutsideCI)
		})
	}
	return nil
}

// namesOnlyTest reports whether the folder's guides or CI give a script named test, and none for all tests.
func (f *folder) namesOnlyTest() bool {
	var names []string
	for _, c := range f.namedCommands() {
		if called := f.call(c); called != nil && called.dir == f.dir && !called.allMembers {
			names = append(names, called.arguments...)
		}
	}
	return slices.Contains(names, "test") && !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, "all") && suiteRank(name) >= 0 })
}

// asksMoreThanTest reports whether a script such as test:all adds, to the script test, tests that need services or keys.
func (f *folder) asksMoreThanTest(r *runner, steps []command) bool {
	spares := func(step command) bool { return sparesSome().MatchString(step.line()) }
	return slices.ContainsFunc(steps, func(step command) bool { return servicesNeeded().MatchString(step.line()) }) ||
		slices.ContainsFunc(f.expand(f.scriptCandidate(r, "test").command), spares) && !slices.ContainsFunc(steps, spares)
}

// includesEndToEnd reports whether steps run end-to-end tests: by name, or since the script for those only narrows one of the steps.
func (f *folder) includesEndToEnd(r *runner, steps []command) bool {
	if slices.ContainsFunc(steps, func(step command) bool { return endToEnd().MatchString(step.line()) && !excludes(step) }) {
		// With a third kind of tests, the unit tests alone would leave out too much.
		return !slices.ContainsFunc(steps, func(step command) bool {
			return slices.ContainsFunc(f.callsOf(step), func(called *call) bool {
				return strings.Contains(strings.Join(matching(f.scriptsOf(r), called), " "), "integration")
			})
		})
	}
	for name := range f.scriptsOf(r) {
		if !endToEnd().MatchString(name) {
			continue
		}
		for _, part := range f.expand(f.scriptCandidate(r, name).command) {
			if slices.ContainsFunc(steps, part.narrows) {
				return true
			}
		}
	}
	return false
}

func excludes(step command) bool {
	return slices.ContainsFunc([]string{"exclude", "ignore", "skip", " not ", "!", "grep -v"}, func(mark string) bool { return strings.Contains(step.line(), mark) })
}

// narrows reports whether a test tool's call picks a folder or a project from what another call of it runs.
func (c command) narrows(whole command) bool {
	tools := []string{"pytest", "vitest", "jest"}
	tool := c.among(tools)
	if tool == "" || tool != whole.among(tools) || c.dir != whole.dir || excludes(whole) || c.option("--config", "-c") != whole.option("--config", "-c") {
		return false
	}
	if whole.option("--project", "--selectProjects", "--dir", "-m") != "" {
		return false
	}
	if c.option("--project", "--selectProjects") != "" {
		return true
	}
	isPath := func(word string) bool {
		return strings.Contains(word, "test") && !slices.Contains(tools, word) && word[0] != '-'
	}
	wholePaths := slices.DeleteFunc(slices.Clone(whole.words), func(word string) bool { return !isPath(word) })
	return slices.ContainsFunc(c.words, func(word string) bool {
		// With no path, pytest goes by its settings, which may leave the folder out.
		below := len(wholePaths) == 0 && tool != "pytest" ||
			slices.ContainsFunc(wholePaths, func(dir string) bool { return under(word, strings.TrimSuffix(dir, "/")) })
		return isPath(word) && endToEnd().MatchString(word) && below
	})
}

// withoutWriters tells Make to take the prerequisites that rewrite files as done. The rest of the target's set-up then still runs.
func (f *finder) withoutWriters(c candidate) candidate {
	called := f.call(c.command)
	if c.words[0] != "make" || called == nil || len(called.arguments) != 1 {
		return c
	}
	here := f.folder(called.dir)
	targets := here.scriptsOf(makeTargets)
	var flags []string
	needs := schemas.Union(nil, targets[called.arguments[0]].needs...)
	for i := 0; i < len(needs); i++ {
		name := needs[i]
		own := command{dir: here.dir, words: []string{"make", name}}
		for _, need := range targets[name].needs {
			own.words = append(own.words, "-o", need)
		}
		steps := f.expand(own)
		isTest := strings.Contains(name, "test") || slices.ContainsFunc(steps, command.runsTests)
		if !isTest && slices.ContainsFunc(steps, f.rewrites) {
			flags = append(flags, "-o", name)
		} else {
			needs = schemas.Union(needs, targets[name].needs...)
		}
	}
	c.words = slices.Concat(c.words[:1], flags, c.words[1:])
	return c
}
