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

// suite is the tests of one ecosystem in one folder.
type suite struct{ dir, ecosystem string }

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

func (f *finder) addsEcosystem(dir string) bool {
	atRoot := f.folder(".").ecosystems()
	return slices.ContainsFunc(f.folder(dir).ecosystems(), func(name string) bool { return !slices.Contains(atRoot, name) })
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

func (f *finder) proposeLinters(here *folder) {
	var run []command
	for _, c := range here.lintScripts() {
		steps := f.expand(c.command)
		adds := slices.ContainsFunc(steps, func(step command) bool {
			return !f.runsScript(step) && !slices.ContainsFunc(run, func(other command) bool { return other.dir == step.dir && other.line() == step.line() })
		})
		if adds && !slices.ContainsFunc(steps, f.mayWrite) && !f.cannotFail(steps) {
			run = append(run, steps...)
			f.add(c, here.dir)
		}
	}
	for _, c := range here.defaultLinters() {
		tool := c.id[strings.Index(c.id, "-")+1:] // vet, clippy, ruff or mypy
		if !slices.ContainsFunc(run, func(step command) bool { return step.has(tool) }) {
			f.add(c, here.dir)
		}
	}
}

// mayWrite is true of every step that is not known to only read. Linters often mend what they find, and few checks are better than such a one.
func (f *finder) mayWrite(step command) bool {
	if f.rewrites(step) {
		return true
	}
	for _, called := range f.callsOf(step) {
		// These run nothing but their scripts, while a package manager also runs programs.
		if called.runner.programs[0] == "make" || called.runner.programs[0] == "just" && len(called.arguments) == 0 {
			return false
		}
		if slices.ContainsFunc(f.foldersOf(called), func(here *folder) bool { return len(matching(here.scriptsOf(called.runner), called)) > 0 }) {
			return false
		}
	}
	return !step.onlyReads() && f.shellScript(step) == ""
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
