package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/mention"
	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/store"
)

// This file judges one command that a text names: whether it exists, and runs a whole suite.

var (
	narrows = lazy.Regexp(`(?i)\b(single|specific|one test)\b`)
	// announcesTests matches the words before a command, if they say no more than that it runs the tests.
	announcesTests = lazy.Regexp(`(?i)^\W*(to )?run (all )?(the )?tests( with)?\W*$`)
	labelsTests    = lazy.Regexp(`(?i)^\W*(run )?(all|full)( test)? (suite|tests)\W*:\W*$`)
	saysAllTests   = lazy.Regexp(`(?i)^\W*runs? all (the )?tests\W*($|\()`)
	clientsOwn     = lazy.Regexp(`^\.(codex|claude|cursor)/`)
	startsPytest   = lazy.Regexp(`^(python3? -m )?pytest\b`)
	// picksPackages matches the flags with which uv is told what to install.
	picksPackages = lazy.Regexp(` --(all-)?(extra|group|with)`)
	// skipsTests matches the words beside a build whose profile may leave the tests out.
	skipsTests = lazy.Regexp(`(?i)skip|quick|fast|no.?tests?|without`)
)

// judge ranks a named command, or gives -1 if it does not exist or runs no whole suite.
func (f *folder) judge(c command, code mention.Code) (candidate, int) {
	ownTool := len(wholeSuites) // after the scripts that run everything, and before those that may not
	// Where it is no script's name, a package manager runs the program. Rails defines rake's tasks elsewhere.
	if called := f.call(c); called != nil {
		next, rank := f.judgeCall(c, called, code)
		if rank >= 0 || called.runner.ecosystem == "" || called.runner == rakeTasks && !f.folder(c.dir).mayDefine(called.arguments[0]) {
			return next, rank
		}
	}
	if file := f.shellScript(c); file != "" && len(c.words) <= 2 && path.Base(file) == path.Base(c.words[len(c.words)-1]) {
		name := strings.TrimSuffix(path.Base(file), ".sh")
		if suiteRank(strings.TrimLeft(strings.TrimPrefix(name, "run"), "-_")) >= 0 && !servicesNeeded().MatchString(file) && !clientsOwn().MatchString(file) {
			if len(c.words) == 1 && !strings.Contains(c.words[0], "/") {
				c.words = []string{"./" + c.words[0]} // It is not on the PATH.
			}
			return candidate{command: c, id: store.Slug(name), source: file}, ownTool
		}
	}
	if next, found := f.buildScript(c); found {
		return next, ownTool
	}
	// Maven's install shows that the tests need the packaged modules, and which profile. verify runs the same tests, and writes nothing outside the project.
	at := slices.Index(c.words, "install")
	if at > 0 && c.testEcosystem() == jvm && !skipsTests().MatchString(code.Lead+code.Row) {
		c.words = slices.Replace(slices.Clone(c.words), at, at+1, "verify")
		ownTool++ // A command that is given for the tests comes first.
	}
	ecosystem := c.testEcosystem()
	here := f.folder(c.dir)
	// A tool's bare name in a sentence says what the project uses, not how to run it.
	mentioned := len(c.words) == 1 && code.Block == 0 && !labelsTests().MatchString(code.Lead) && !strings.Contains(c.words[0], "/") || c.words[0] == "manage.py"
	options, target := c, ""
	if ecosystem == dotnet {
		c.words = strings.Split(strings.ReplaceAll(strings.Join(c.words, newShell), `\`, "/"), newShell) // Windows takes these too.
		options, target = here.withoutDotnetTarget(c)
	}
	if ecosystem == python {
		options = here.withoutUnitFolder(c, code)
	}
	if ecosystem == "" || mentioned || narrows().MatchString(code.Lead+after(code)) || !here.runsWholeSuite(options) || here.lacksPythonTool(c) {
		return candidate{}, -1
	}
	// A long sentence tends to speak of a command, where a short line gives it.
	if code.Block == 0 && len(strings.Fields(code.Row))-len(c.words) > 14 {
		ownTool += 2
	}
	// Deno's tests need permissions, which the task grants.
	if c.line() == " deno test " && here.scriptsOf(denoTasks)["test"].source != "" {
		return here.scriptCandidate(denoTasks, "test"), ownTool
	}
	usual, found := here.defaultTest(ecosystem)
	if target != "" && (!found || !slices.Contains(here.solutions(), path.Base(target))) {
		usual, found = here.check("dotnet-test", target), true
	}
	if !found {
		return candidate{}, -1
	}
	if strings.Contains(c.words[0], "mvn") && here.has("pom.xml") { // The folder may have a Gradle build too.
		usual = here.check("mvn-test", here.place("pom.xml", "<modelVersion>"))
	}
	if ecosystem == dotnet && target == "" && len(here.solutions()) > 1 && len(usual.words) > 2 {
		c.words = slices.Concat(usual.words, c.words[2:]) // dotnet refuses to choose among several solutions.
	}
	usual.command = c
	// Without the build, the tests would vouch for older code.
	usual.words = slices.DeleteFunc(slices.Clone(c.words), func(word string) bool { return word == "--no-build" || word == "--no-restore" })
	usual.words = here.completed(usual.command)
	return usual, ownTool
}

func (f *folder) judgeCall(c command, called *call, code mention.Code) (candidate, int) {
	if len(called.arguments) != 1 || len(called.filters) > 0 || c.narrowed() || !slices.Contains(called.runner.programs, c.words[0]) && len(c.words) > 4 {
		return candidate{}, -1
	}
	if c.has("nx") && !c.has("run-many") { // Its other forms run one project, or those that changed.
		return candidate{}, -1
	}
	name := called.arguments[0]
	rank := suiteRank(name)
	if rank < 0 && givesAllTests(code) && slices.ContainsFunc(f.expand(c), command.runsTests) {
		rank = len(wholeSuites) // A script of any name, after those that have a usual one.
	}
	if called.runner == rakeTasks && name == "default" && f.folder(called.dir).rakeSuites() > 0 {
		rank = suiteRank("test")
		if f.folder(called.dir).rakeSuites() > 1 {
			rank = 0
		}
	}
	if rank >= len(wholeSuites) {
		rank++
	}
	// What follows -- goes to the script, and most often picks a test.
	if at := slices.Index(c.words, "--"); at >= 0 && slices.ContainsFunc(c.words[at:], func(word string) bool { return !strings.HasPrefix(word, "-") }) {
		return candidate{}, -1
	}
	// Unlike the other package managers, npm takes only a few scripts' names as commands.
	if c.words[0] == "npm" && name != "test" && !c.has("run", "run-script") {
		c.words = slices.Insert(slices.Clone(c.words), slices.Index(c.words, name), "run")
	}
	for _, here := range f.foldersOf(called) {
		if defined := here.scriptsOf(called.runner)[name]; defined.source != "" {
			return candidate{command: c, id: store.Slug(cmp.Or(c.among(called.runner.programs), c.words[0]) + " " + name), source: defined.source}, rank
		}
	}
	return candidate{}, -1
}

// buildScript reads a command such as `./build.sh Test`, the usual way into Nuke, Cake and FAKE. Those for Windows have a twin for the shell.
func (f *folder) buildScript(c command) (candidate, bool) {
	if len(c.words) != 2 || suiteRank(strings.ToLower(c.words[1])) < 0 {
		return candidate{}, false
	}
	program := path.Clean(strings.ReplaceAll(c.words[0], `\`, "/"))
	if !slices.Contains([]string{"build.sh", "build.cmd", "build.ps1"}, program) {
		return candidate{}, false
	}
	c.words = []string{"./build.sh", c.words[1]}
	file := f.shellScript(c)
	return candidate{command: c, id: store.Slug("build " + c.words[1]), source: file}, file != ""
}

// completed adds what a text takes for granted: an active Python environment, or that Cargo tests all the code.
func (f *folder) completed(c command) []string {
	switch {
	case startsPytest().MatchString(strings.Join(c.words, " ")) && f.hasOwnEnvironment():
		return append(f.pytestPrefix(), c.words...)
	case strings.HasPrefix(c.line(), " uv run ") && c.has("pytest") && !picksPackages().MatchString(c.line()):
		return slices.Insert(slices.Clone(c.words), 2, f.pytestSource()...)
	case c.words[0] == "cargo":
		return f.completedCargo(c)
	}
	return c.words
}

// givesAllTests reports whether the words around a command say that it runs the tests.
func givesAllTests(code mention.Code) bool {
	return announcesTests().MatchString(code.Lead) || demands().MatchString(code.Lead) || saysAllTests().MatchString(after(code))
}
