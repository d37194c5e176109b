package discover

import (
	"path"
	"slices"
	"strings"
)

// suite is the tests of one ecosystem in one folder.
type suite struct{ dir, ecosystem string }

// reach is the folder that holds a suite's code. A solution may list projects beside its own folder.
func (f *finder) reach(one suite) string {
	here := f.folder(one.dir)
	leaves := func(name string) bool { return strings.Contains(strings.ReplaceAll(here.text(name), `\`, "/"), `"../`) }
	if one.ecosystem == dotnet && slices.ContainsFunc(here.solutions(), leaves) {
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
			suites = append(suites, suite{f.testedFolder(step, ecosystem), ecosystem})
			for _, dir := range f.dirs {
				if (step.roams || ecosystem == golang && step.has("work") && f.folder(step.dir).tracks("go.work")) && under(dir, step.dir) && f.folder(dir).buildFile(ecosystem) != "" {
					suites = append(suites, suite{dir, ecosystem})
				}
			}
		}
		switch called := f.call(step); {
		case called == nil || len(called.filters) > 0:
		case called.allMembers && strings.Contains(step.line(), "test"):
			suites = append(suites, suite{called.dir, javascript})
		case called.dir != c.dir && called.runner.ecosystem != "" && len(called.arguments) > 0 && suiteRank(called.arguments[0]) >= 0:
			// Another folder's test script runs its suite, also with a tool that is not known here.
			suites = append(suites, suite{called.dir, called.runner.ecosystem})
		}
	}
	if len(suites) > 0 {
		return suites
	}
	called := f.call(c.command)
	// The tool is none that is known here, so the script's name must be believed.
	if called != nil && called.runner.ecosystem != "" {
		return append(suites, suite{called.dir, called.runner.ecosystem})
	}
	suites = append(suites, suite{c.dir, ""})
	for _, ecosystem := range f.folder(c.dir).ecosystems() {
		suites = append(suites, suite{c.dir, ecosystem})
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

// isCovered reports whether a suite is run already, in its folder or from one above.
func (f *finder) isCovered(one suite) bool {
	if one.ecosystem == "" {
		for other := range f.covered {
			if other.dir == one.dir || other.dir == "." {
				return true
			}
		}
	}
	for dir := one.dir; ; dir = path.Dir(dir) {
		if f.covered[suite{dir, one.ecosystem}] && (dir == one.dir || f.folder(dir).reachesDown(one.ecosystem)) {
			return true
		}
		if dir == "." {
			return false
		}
	}
}
