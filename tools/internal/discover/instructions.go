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

var (
	forbids = lazy.Regexp(`(?i)\b(never|not|don't|avoid|instead of|rather than)\b[^.,;:]{0,30}$|\bno $`)
	bans    = lazy.Regexp(`(?i)\b(never|not|don't) (run|use|call)\W*$`)
	narrows = lazy.Regexp(`(?i)\b(single|specific|one test)\b`)
	// specialCase matches the words beside a command whose options are not for every day.
	specialCase = lazy.Regexp(`(?i)\b(updat(e|ing)|regenerat\w+|(re-)?record(ing)?|refresh|watch|debug(ging)?|tracing|logging)\b`)
	// saysWatch matches a comment that calls its command the watching one. Such a script tends to have a twin that runs once.
	saysWatch = lazy.Regexp(`(?i)#\W*(vitest |jest |(run )?tests in )?watch`)
	// announcesTests matches the words before a command, if they say no more than that it runs the tests.
	announcesTests = lazy.Regexp(`(?i)^\W*(to )?run (all )?(the )?tests( with)?\W*$`)
	labelsTests    = lazy.Regexp(`(?i)^\W*(run )?(all|full)( test)? (suite|tests)\W*:\W*$`)
	// bareCommand matches a line that labels a command for the tests, and has no backticks.
	bareCommand   = lazy.Regexp("(?m)^((?i:[-* ]*(?:run )?(?:all |unit )?tests?)[*:]*:[*]* +)([a-z.][^`\r\n]*)")
	saysAllTests  = lazy.Regexp(`(?i)^\W*runs? all (the )?tests\W*($|\()`)
	saysAllSuites = lazy.Regexp(`(?i)\ball (checks including )?tests?\b`)
	demands       = lazy.Regexp(`(?i)\b(all tests must pass|always run the full test suite( with)?)\W*$`)
	clientsOwn    = lazy.Regexp(`^\.(codex|claude|cursor)/`)
	oneSystem     = lazy.Regexp(`(?i)mac-?os|windows`)
	// sharedSetting matches a variable that is the same on every machine, and no placeholder for a key.
	sharedSetting = lazy.Regexp(`^(PYTHONPATH|DJANGO_SETTINGS_MODULE|\w+_ENV|CGO_ENABLED|GOFLAGS|GOEXPERIMENT|RUSTFLAGS|TZ)=`)
	aboutTime     = lazy.Regexp(`(?i)\b(slow|long|fast|quick)`)
	// writesReport matches a flag for a report. Git may not ignore its file, and a run that changes files proves nothing.
	writesReport = lazy.Regexp(`^(--coverage|(-coverprofile|--cov-report|--junit-?xml)=.*)$`)
	// skipsTests matches the words beside a build whose profile may leave the tests out.
	skipsTests = lazy.Regexp(`(?i)skip|quick|fast|no.?tests?|without`)
	// needsMore matches the words beside a command for tests that need a service, a key or a long time.
	needsMore = lazy.Regexp(`(?i)\b(integration|e2e|end.to.end|requires?|needs?|live|docker)\b`)
	// exceptMore matches those that name such tests to leave them out, or as a part of all.
	exceptMore = lazy.Regexp(`(?i)\b(all|unit|no|not|without|skip\w*|exclud\w*)\b`)
)

// instructions lists the folder's files for agents.
func (f *folder) instructions() []string {
	files := f.spelt("AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md", ".github/copilot-instructions.md", "GEMINI.md", ".cursorrules")
	for _, dir := range []string{".claude/rules", ".cursor/rules"} {
		if f.has(dir) {
			for _, name := range f.folder(f.path(dir)).withExtension(".md", ".mdc") {
				files = append(files, dir+"/"+name)
			}
		}
	}
	return files
}

// guides lists the folder's other files that tell how to work on it, or on its tests.
func (f *folder) guides() []string {
	return f.spelt("CONTRIBUTING.md", ".github/CONTRIBUTING.md", "docs/CONTRIBUTING.md", "DEVELOPMENT.md", "DEVELOPING.md",
		"TESTING.md", "tests/AGENTS.md", "tests/CLAUDE.md", "test/AGENTS.md", "test/CLAUDE.md")
}

// spelt gives those of the files that exist, each in the letter case that it has.
func (f *folder) spelt(files ...string) (found []string) {
	for _, file := range files {
		dir, wanted := path.Split(file)
		if dir != "" && !f.has(path.Clean(dir)) {
			continue
		}
		for _, name := range f.folder(f.path(dir)).names {
			if strings.EqualFold(name, wanted) {
				found = append(found, dir+name)
			}
		}
	}
	return found
}

// ranked is a named command, with the keys that order it among the others. Lower comes first.
type ranked struct {
	candidate
	// below is 1 for a script of another folder. One of this folder may run it too.
	below    int
	standing int
	rank     int
	extras   int
}

// instructed gives the commands that some of the folder's files name for a whole suite of tests, the likeliest first.
func (f *folder) instructed(files []string) []candidate {
	var all []ranked
	for _, file := range files {
		// A cd or an export holds for the rest of its block.
		shell, block := command{}, 0
		for _, code := range f.codeIn(file) {
			if code.Block == 0 || code.Block != block {
				shell, block = command{dir: f.dir}, code.Block
			}
			for text := range strings.SplitSeq(code.Text, "&&") {
				// rtk shortens a command's output for an agent, and only some machines have it.
				c := parse(shell.dir, strings.TrimPrefix(strings.TrimSpace(text), "rtk "))
				switch {
				case len(c.words) == 2 && c.words[0] == "cd":
					shell.dir = f.entered(shell.dir, c.words[1])
				case shell.dir == "" || len(c.words) == 0 || !code.MayBeCommand() || strings.ContainsAny(text, "<>[]{}|;$") || forbids().MatchString(code.Lead):
				case len(c.words) == 2 && c.words[0] == "export" && sharedSetting().MatchString(c.words[1]):
					shell.env = append(shell.env, c.words[1])
				default:
					c.env = slices.Concat(shell.env, c.env)
					if one, counts := f.rank(c, code); counts {
						one.named = f.path(file)
						all = append(all, one)
					}
				}
			}
		}
	}
	slices.SortStableFunc(all, func(a, b ranked) int {
		return cmp.Or(a.below-b.below, a.standing-b.standing, a.rank-b.rank, a.extras-b.extras)
	})
	var candidates []candidate
	for _, one := range all {
		candidates = append(candidates, one.candidate)
	}
	return candidates
}

func (f *folder) rank(c command, code mention.Code) (one ranked, counts bool) {
	next, rank := f.judge(c, code)
	if rank < 0 || c.hasOptions() && isSpecialCase(code) || code.Block > 0 && saysWatch().MatchString(code.Row) {
		return one, false
	}
	if slices.Contains(workspaceRunners, c.words[0]) || slices.Contains(javascriptTools, c.words[0]) {
		next.words = append(f.folder(c.dir).launcher(), c.words...) // They are not on the PATH.
	}
	next.words = slices.DeleteFunc(slices.Clone(next.words), writesReport().MatchString)
	one = ranked{candidate: next, standing: f.standing(c, code, rank), rank: rank, extras: f.extras(c, code)}
	if called := f.call(c); called != nil && called.dir != c.dir {
		one.below = 1
	}
	return one, true
}

// extras orders the forms of one command. One that only saves time comes last, and so do options for a script, which has its usual ones already.
// One that leaves out the tests which need services comes first.
func (f *folder) extras(c command, code mention.Code) int {
	about := code.Lead + " " + after(code)
	switch {
	case c.hasOptions() && aboutTime().MatchString(about+" "+c.option("-m", "--filter", "--tag")) && !strings.Contains(code.Text, "integration") && !strings.Contains(about, "full"):
		return 1
	case c.leavesSomeOut():
		return -1
	case c.hasOptions() && f.call(c) != nil:
		return 1
	}
	return 0
}

// standing is lowest for a command that CI runs too, or that the text demands. Of a tool's own commands, it is for the one with all suites.
func (f *folder) standing(c command, code mention.Code, rank int) int {
	about := code.Lead + " " + after(code)
	isGradle := c.testEcosystem() == jvm && strings.Contains(c.words[0], "gradle")
	switch {
	case oneSystem().MatchString(c.line()):
		return 1
	case rank < len(wholeSuites) && f.runsInCI(c) || demands().MatchString(code.Lead):
		return -1
	case isGradle && saysAllSuites().MatchString(about) && !needsMore().MatchString(about):
		return -1
	}
	return 0
}

func (f *folder) codeIn(file string) []mention.Code {
	if _, known := f.code[file]; !known {
		text := strings.NewReplacer(" \\\r\n", " ", " \\\n", " ").Replace(f.text(file)) // A command may go on in the next line.
		f.code[file] = mention.CodeIn(bareCommand().ReplaceAllString(text, "$1`$2`"))
	}
	return f.code[file]
}

// namedCommands gives all that the folder's instructions and guides name, and then all that CI runs in it.
func (f *folder) namedCommands() (all []command) {
	for _, file := range slices.Concat(f.instructions(), f.guides()) {
		for _, code := range f.codeIn(file) {
			if code.MayBeCommand() && !forbids().MatchString(code.Lead) && !strings.ContainsAny(code.Text, "<[|&;$") {
				all = append(all, parse(f.dir, code.Text))
			}
		}
	}
	return append(all, slices.DeleteFunc(slices.Clone(f.ci()), func(c command) bool { return c.dir != f.dir || strings.Contains(c.line(), "$") })...)
}

// bansTool reports whether the folder's instructions forbid calling a command's tool directly.
func (f *folder) bansTool(c command) bool {
	line := c.line()
	return slices.ContainsFunc(f.instructions(), func(file string) bool {
		return slices.ContainsFunc(f.codeIn(file), func(code mention.Code) bool {
			return strings.HasPrefix(line, " "+code.Text+" ") && strings.Contains(code.Row, "directly") && bans().MatchString(code.Lead)
		})
	})
}

// entered follows a cd. The lines of a block often each start from the top. It gives "" for a folder that is gone.
func (f *folder) entered(dir, to string) string {
	for _, from := range []string{dir, f.dir} {
		if next, found := f.moved(from, to); found && from != "" {
			return next
		}
	}
	return ""
}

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
	if ecosystem == python && here.setsIntegrationApart() {
		options.words = slices.DeleteFunc(slices.Clone(c.words), unitFolder().MatchString)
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
	usual.command = c
	// Without the build, the tests would vouch for older code.
	usual.words = slices.DeleteFunc(slices.Clone(c.words), func(word string) bool { return word == "--no-build" || word == "--no-restore" })
	usual.words = here.completed(usual.command)
	return usual, ownTool
}

// completed adds what a text takes for granted: an active Python environment, or that Cargo tests all the code.
func (f *folder) completed(c command) []string {
	switch {
	case c.words[0] == "pytest" && f.has("uv.lock", "poetry.lock", "pdm.lock"):
		return append(f.pytestPrefix(), c.words...)
	case c.words[0] == "cargo":
		return f.completedCargo(c)
	}
	return c.words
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
	for _, here := range f.foldersOf(called) {
		if defined := here.scriptsOf(called.runner)[name]; defined.source != "" {
			return candidate{command: c, id: store.Slug(cmp.Or(c.among(called.runner.programs), c.words[0]) + " " + name), source: defined.source}, rank
		}
	}
	return candidate{}, -1
}

// isSpecialCase goes by the words on each side of a command, as far as the next piece of code.
func isSpecialCase(code mention.Code) bool {
	about := code.Lead + " " + after(code)
	return specialCase().MatchString(about) || needsMore().MatchString(about) && !exceptMore().MatchString(about)
}

// after gives the words between a piece of code and the next.
func after(code mention.Code) string {
	_, rest, _ := strings.Cut(code.Row, code.Text)
	rest, _, _ = strings.Cut(strings.TrimPrefix(rest, "`"), "`")
	return rest
}
