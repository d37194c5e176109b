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

	"github.com/cairn/cairn/schemas"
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
}

type finder struct {
	*tree
	Proposals
	covered map[suite]bool
	// scripted has the folders whose own script runs the packages of their workspace.
	scripted map[string]bool
}

// Checks finds a command for each suite of tests, and the linters of the outermost folders. For the tests it
// asks the instruction files first, then the task runners and the guides for people, and then takes the ecosystem's default.
func Checks(s *store.Snapshot) Proposals {
	f := &finder{tree: readTree(s), covered: map[suite]bool{}, scripted: map[string]bool{}}
	f.Caveats = map[string]string{}
	for _, dir := range f.dirs {
		if testsFolder().MatchString(path.Dir(dir)) {
			continue // It is an app that tests run against.
		}
		here, before := f.folder(dir), len(f.Items)
		for _, c := range slices.Concat(here.instructed(here.instructions()), here.testScripts(), here.instructed(here.guides()), here.defaultTests(), here.toolAlone()) {
			f.proposeTest(c)
		}
		for _, c := range here.suitesBelow() {
			f.proposeTest(c)
		}
		for _, c := range here.scriptsNamed(coverageSuites) {
			if len(f.Items) == before && len(here.testScripts()) > 0 {
				f.proposeTest(c)
			}
		}
	}
	for _, dir := range f.dirs {
		if dir == "." || path.Dir(dir) == "." && f.addsEcosystem(dir) {
			f.proposeLinters(f.folder(dir))
		}
	}
	return f.Proposals
}

// proposeTest takes a safe command that runs a suite which no earlier one does.
func (f *finder) proposeTest(c candidate) {
	c.command = f.guarded(c.command)
	steps := f.expand(c.command)
	if slices.ContainsFunc(steps, f.rewrites) || f.cannotFail(steps) || f.folder(c.dir).bansTool(c.command) || f.asksTooMuch(c, steps) {
		return
	}
	suites := f.suitesOf(c, steps)
	if !slices.ContainsFunc(suites, func(one suite) bool { return !f.isCovered(one) }) || f.scripted[c.dir] && f.runsMembers(c.command) {
		return
	}
	if slices.ContainsFunc(steps, f.runsMembers) {
		f.scripted[c.dir] = true
	}
	c.caveat = f.caveat(c, suites[0].ecosystem)
	scope := suites[0].dir
	for _, one := range suites {
		f.covered[one] = true
		for !under(f.reach(one), scope) {
			scope = path.Dir(scope)
		}
	}
	if slices.ContainsFunc(steps, command.watchesOutsideCI) {
		c.env = append(c.env, "CI=true")
	}
	f.Tests = true
	f.add(c, scope)
}

// caveat names the project's own test script, if it is unsafe and a tool's plain command or a lesser script stands in for it.
func (f *finder) caveat(c candidate, ecosystem string) string {
	called := f.call(c.command)
	if called != nil && !called.allMembers && !slices.ContainsFunc(called.arguments, isLesserSuite) || f.shellScript(c.command) != "" {
		return ""
	}
	for _, dir := range []string{c.dir, "."} {
		scripts := slices.DeleteFunc(f.folder(dir).testScripts(), func(script candidate) bool {
			own := f.call(script.command)
			return own == nil || own.runner.ecosystem != "" && own.runner.ecosystem != ecosystem
		})
		if len(scripts) > 0 && slices.ContainsFunc(f.expand(scripts[0].command), f.rewrites) {
			return "stands in for `" + strings.Join(scripts[0].words, " ") + "`, which may rewrite or watch files, so it may lack that script's set-up, or cover only a part of the tests"
		}
	}
	return ""
}

// cannotFail reports whether a script runs no program, or throws its tests' status away. Its pass would look like proof.
func (f *finder) cannotFail(steps []command) bool {
	works := false
	for i, step := range steps {
		if step.alwaysSucceeds() && i > 0 && steps[i-1].testEcosystem() != "" {
			return true
		}
		works = works || !step.alwaysSucceeds() && !f.runsScript(step)
	}
	return !works
}

func (f *finder) add(c candidate, scope string) {
	c.command = f.frozen(c.command)
	file, _, _ := strings.Cut(strings.Replace(c.source, "#", ":", 1), ":")
	item := &schemas.Item{
		ID: c.id, Kind: schemas.ItemCheck, Text: "`" + strings.Join(c.words, " ") + "` passes.",
		Sources: []string{c.source}, Origin: "discovered in " + cmp.Or(c.named, file), Check: schemas.Check{Run: c.words},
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
			return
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
}

func under(name, dir string) bool { return dir == "." || strings.HasPrefix(name+"/", dir+"/") }
