package discover

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/mention"
	"github.com/cairn/cairn/schemas/lazy"
)

// This file picks, from the commands that a text names, those for the tests.

var (
	// specialCase matches the words beside a command whose options are not for every day.
	specialCase = lazy.Regexp(`(?i)\b(updat(e|ing)|regenerat\w+|(re-)?record(ing)?|refresh|watch|debug(ging)?|tracing|logging)\b`)
	// saysWatch matches a comment that calls its command the watching one. Such a script tends to have a twin that runs once.
	saysWatch     = lazy.Regexp(`(?i)#\W*(vitest |jest |(run )?tests in )?watch`)
	saysAllSuites = lazy.Regexp(`(?i)\ball (checks including )?tests?\b`)
	demands       = lazy.Regexp(`(?i)\b(all tests must pass|always run the full test suite( with)?)\W*$`)
	saysFolder    = lazy.Regexp("^` \\(?(?:run )?(?:from|in|inside) (?:the )?`([\\w./-]+)`")
	oneSystem     = lazy.Regexp(`(?i)mac-?os|windows`)
	// sharedSetting matches a variable that is the same on every machine, and no placeholder for a key.
	sharedSetting = lazy.Regexp(`^(PYTHONPATH|DJANGO_SETTINGS_MODULE|\w+_ENV|CGO_ENABLED|GOFLAGS|GOEXPERIMENT|RUSTFLAGS|TZ)=`)
	aboutTime     = lazy.Regexp(`(?i)\b(slow|long|fast|quick)`)
	// writesReport matches a flag for a report. Git may not ignore its file, and a run that changes files proves nothing.
	writesReport = lazy.Regexp(`^(--coverage|(-coverprofile|--cov-report|--junit-?xml)=.*)$`)
	// needsMore matches the words beside a command for tests that need a service, a key or a long time.
	needsMore = lazy.Regexp(`(?i)\b(integration|e2e|end.to.end|requires?|needs?|live|docker)\b`)
	// exceptMore matches those that name such tests to leave them out, or as a part of all.
	exceptMore = lazy.Regexp(`(?i)\b(all|unit|no|not|without|skip\w*|exclud\w*)\b`)
)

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
					c.dir = cmp.Or(f.folderAfter(code), c.dir)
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
	if rank < 0 || (c.hasOptions() || c.namesFolder()) && isSpecialCase(code) || code.Block > 0 && saysWatch().MatchString(code.Row) {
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

// entered follows a cd. The lines of a block often each start from the top. It gives "" for a folder that is gone.
func (f *folder) entered(dir, to string) string {
	for _, from := range []string{dir, f.dir} {
		if next, found := f.moved(from, to); found && from != "" {
			return next
		}
	}
	return ""
}

// folderAfter gives the folder in words such as "`make test` from `api/`", or "".
func (f *folder) folderAfter(code mention.Code) string {
	_, rest, _ := strings.Cut(code.Row, code.Text)
	if said := saysFolder().FindStringSubmatch(rest); said != nil {
		if dir, found := f.moved(f.dir, said[1]); found && len(f.folder(dir).ecosystems()) > 0 {
			return dir
		}
	}
	return ""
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
