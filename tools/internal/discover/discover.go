// Package discover proposes a project's checks. It only reads: no command of the project is run.
//
// No check names its inputs, so each depends on the whole worktree: a test may
// read any file, and a list that is too narrow would let a stale pass stand as proof.
package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/matrix"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/store"
)

// Proposals are the checks that were found.
type Proposals struct {
	Items []*schemas.Item
	// Tests says that one of them runs tests.
	Tests bool
	// Caveats has, by a check's id, why it may run only a part of the tests. Each is a sentence without its subject.
	Caveats map[string]string
}

// candidate is a command that may become a check.
type candidate struct {
	command
	id     string
	source string // the build file's place that defines it
	named  string // the instruction file that names it, if one does
	caveat string
	needs  []string // the ids of the checks that must pass before it
}

// choice is a command for tests that was taken.
type choice struct {
	candidate
	steps  []command
	suites []suite
	// partial says that its script may leave out packages of its workspace.
	partial bool
}

type finder struct {
	*tree
	Proposals
	tests []choice
	// scripted has the folders whose own script runs the packages of their workspace.
	scripted map[string]bool
}

// Checks finds a command for each suite of tests, and the linters of the outermost folders. For the tests it
// asks the instruction files first, then the task runners, the guides for people and CI, and then takes the ecosystem's default.
func Checks(s *store.Snapshot) Proposals {
	f := &finder{tree: readTree(s), scripted: map[string]bool{}}
	f.Caveats = map[string]string{}
	for _, dir := range f.dirs {
		if testsFolder().MatchString(path.Dir(dir)) || f.folder(dir).isTemplate() {
			continue // It is an app that tests run against, or one that is yet to be made.
		}
		here, taken := f.folder(dir), false
		for _, c := range slices.Concat(here.instructed(here.instructions()), here.testScripts(), here.instructed(here.guides()), here.testsAmong(f.ci()),
			here.testsAmong(here.namedCommands()), here.ownRunners(), here.toolAlone(), here.defaultTests(), here.suitesBelow()) {
			taken = f.take(c) || taken
		}
		for _, c := range here.scriptsNamed(coverageSuites) {
			if !taken && len(here.testScripts()) > 0 {
				taken = f.take(c)
			}
		}
	}
	for _, test := range f.tests {
		f.Tests = true
		if build, needed := f.buildBefore(test); needed {
			test.needs = []string{f.add(build, f.scope(test.suites))}
		}
		f.add(test.candidate, f.scope(test.suites))
		if doctests, lacking := f.doctestsBeside(test); lacking {
			f.add(doctests, f.scope(test.suites))
		}
	}
	for _, dir := range f.dirs {
		if dir == "." || path.Dir(dir) == "." && f.addsEcosystem(dir) && !f.folder(dir).isTemplate() {
			f.proposeLinters(f.folder(dir))
		}
	}
	return f.Proposals
}

// take chooses a safe command that runs a suite which no earlier one does. It replaces those that run only a part of its own.
func (f *finder) take(c candidate) bool {
	c = f.bestTwin(c)
	c.command = f.guarded(c.command)
	next := choice{candidate: c, steps: f.expand(c.command)}
	next.suites = f.suitesOf(c, next.steps)
	if f.covers(f.tests, next) || f.scripted[c.dir] && f.runsMembers(c.command) || !f.isSafe(c.command) || f.lacksTests(next) {
		return false
	}
	if called := f.call(c.command); called != nil && len(called.arguments) > 0 && called.runner.ecosystem == javascript {
		next.partial = strings.HasPrefix(called.arguments[0], "test:") && suiteRank(called.arguments[0]) < 0
	}
	for _, step := range next.steps {
		if f.runsMembers(step) {
			f.scripted[c.dir] = true
			next.partial = next.partial || slices.ContainsFunc(f.call(step).arguments, isLesserSuite)
		}
	}
	next.caveat = f.caveat(c, next.suites[0].ecosystem)
	if slices.ContainsFunc(next.steps, command.watchesOutsideCI) {
		next.env = append(next.env, "CI=true")
	}
	f.tests = slices.DeleteFunc(f.tests, func(earlier choice) bool { return f.replaces(next, earlier) })
	f.tests = append(f.tests, next)
	return true
}

// isSafe reports whether a command leaves the files alone, ends, can fail and is allowed.
func (f *finder) isSafe(c command) bool {
	steps := f.expand(c)
	return !slices.ContainsFunc(steps, f.rewrites) && !f.cannotFail(steps, command.runsTests) && !f.folder(c.dir).bansTool(c)
}

// cannotFail reports whether a script runs no program, or throws away the status of a step that matters. Its pass would look like proof.
func (f *finder) cannotFail(steps []command, matters func(command) bool) bool {
	works := false
	for _, step := range steps {
		if (step.unheeded || f.excusesFailure(step)) && slices.ContainsFunc(f.expand(step), matters) {
			return true
		}
		// Nx may have a package's task from a plugin.
		onlyCalls := f.runsScript(step) || f.runsMembers(step) && !step.has("nx")
		if onlyCalls && !f.isDefined(f.call(step)) && !slices.ContainsFunc(steps, matters) {
			return true
		}
		works = works || !step.onlySetsStatus() && !onlyCalls
	}
	return !works
}

// add proposes a command, unless it is proposed already, and gives the id of its check.
func (f *finder) add(c candidate, scope string) string {
	c.command = f.frozen(c.command)
	if c.words[0] == "go" && f.folder(c.dir).isOutsideWork() {
		c.env = append(c.env, "GOWORK=off")
	}
	item := &schemas.Item{
		ID: c.id, Kind: schemas.ItemCheck, Text: "`" + matrix.CommandLine(c.words) + "` passes.",
		Sources: []string{c.source}, Origin: "discovered in " + cmp.Or(c.named, citeref.Path(c.source)), Check: schemas.Check{Run: c.words, DependsOn: c.needs},
	}
	if c.dir != "." {
		item.Dir = c.dir
		item.ID = strings.TrimPrefix(store.Slug(c.dir)+"-"+item.ID, "-")
	}
	if scope != "." {
		item.Paths = []string{scope + "/**"}
	}
	for _, setting := range c.env {
		if item.Env == nil {
			item.Env = map[string]string{}
		}
		name, value, _ := strings.Cut(setting, "=")
		item.Env[name] = value
	}
	for _, other := range f.Items {
		if other.Dir == item.Dir && slices.Equal(other.Run, item.Run) {
			return other.ID
		}
		if other.ID == item.ID {
			item.ID += "-" + schemas.ShortDigest(4, append([]string{c.dir}, c.words...)...)
		}
	}
	if c.caveat != "" {
		item.Text += " It " + c.caveat + "."
		f.Caveats[item.ID] = c.caveat
	}
	item.Derive()
	f.Items = append(f.Items, item)
	return item.ID
}

func under(name, dir string) bool { return dir == "." || strings.HasPrefix(name+"/", dir+"/") }
