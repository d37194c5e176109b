package discover

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file reads a command as a call of the project's scripts.

// workspaceRunners run a script in each package.
var workspaceRunners = []string{"turbo", "lerna", "nx"}

// bunTest matches Bun's own test runner.
var bunTest = lazy.Regexp(` bun (--env-file\S+ |--bun )*test `)

// matrixCell matches what picks one of an environment's versions in Hatch.
var matrixCell = lazy.Regexp(`\.[^:]*:`)

// call is a command that runs scripts of the project.
type call struct {
	runner     *runner
	dir        string
	arguments  []string // what follows the runner's own words; flags aside
	allMembers bool     // it runs the script in each package of a workspace
	filters    []string // or in those that have these names or folders
	skips      []string // the packages that it leaves out, or the targets that Make is told to take as done
}

// call reads a command as one that runs a script, or gives nil. The runner may follow a wrapper, such as cross-env.
func (t *tree) call(c command) *call {
	for i, word := range c.words {
		if slices.Contains(workspaceRunners, word) {
			return t.readCall(&call{runner: packageScripts, dir: c.dir, allMembers: true}, c.words[i+1:])
		}
		rest := c.words[i+1:]
		at := slices.IndexFunc(runners, func(r *runner) bool { return slices.Contains(r.programs, word) })
		if at < 0 || len(rest) > 0 && isOwnCommand(word, rest[0]) || bunTest().MatchString(c.line()) {
			continue
		}
		if runners[at] == denoTasks {
			rest = rest[min(len(rest), 1):]
		}
		called := t.readCall(&call{runner: runners[at], dir: c.dir}, rest)
		if called.runner == rakeTasks && len(called.arguments) == 0 {
			called.arguments = []string{"default"}
		}
		return called
	}
	return nil
}

// runsScript reports whether a command only starts a script of its folder, whose own steps are known.
func (t *tree) runsScript(c command) bool {
	called := t.call(c)
	if called == nil || called.allMembers || !slices.Contains(called.runner.programs, c.words[0]) {
		return false
	}
	scripts := t.folder(called.dir).scriptsOf(called.runner)
	return slices.ContainsFunc(matching(scripts, called), func(name string) bool {
		// Make's variables and other runners' templates may stand for any program.
		hasSteps := strings.Trim(scripts[name].body, " \t\n"+newShell) != "" || len(scripts[name].needs) > 0
		return hasSteps && !strings.ContainsAny(scripts[name].body, "${")
	})
}

// isOwnCommand reports whether the word after a runner's program starts something other than a script.
func isOwnCommand(program, word string) bool {
	return slices.Contains([]string{"exec", "x", "dlx", "turbo", "nx"}, word) ||
		program == "mise" && word == "fmt" || (program == "hatch" || program == "pixi") && word != "run" || program == "deno" && word != "task"
}

func (t *tree) readCall(c *call, words []string) *call {
	for i := 0; i < len(words) && words[i] != "--"; i++ {
		flag, value, joined := strings.Cut(words[i], "=")
		takesValue := slices.Contains([]string{"-C", "--dir", "--prefix", "--cwd", "--directory", "--filter", "-F", "--workspace", "workspace"}, flag) ||
			flag == "-w" && !slices.Contains(words, "run") && i > 0
		picksEnvironment := c.runner.programs[0] == "pixi" && (flag == "-e" || flag == "--environment")
		skipsOne := c.runner == makeTargets && flag == "-o" || c.runner == packageScripts && flag == "--exclude"
		if (takesValue || picksEnvironment || skipsOne) && !joined && i+1 < len(words) {
			i++
			value = words[i]
		}
		switch {
		case slices.Contains([]string{"-C", "--dir", "--prefix", "--cwd", "--directory"}, flag):
			if dir, found := t.moved(c.dir, value); found {
				c.dir = dir
			}
		case skipsOne:
			c.skips = append(c.skips, value)
		case takesValue && strings.HasPrefix(value, "!"):
			c.allMembers = true
			c.skips = append(c.skips, value[1:])
		case flag == "--target" || flag == "--targets":
			c.arguments = append(c.arguments, strings.FieldsFunc(value, func(r rune) bool { return r == ',' })...)
		case takesValue:
			c.allMembers = true
			if !strings.Contains(value, "*") {
				c.filters = append(c.filters, value)
			}
		case slices.Contains([]string{"-r", "--recursive", "--workspaces", "-ws", "--ws", "workspaces"}, flag):
			c.allMembers = true
		case strings.HasPrefix(flag, "-") || len(c.arguments) == 0 && slices.Contains([]string{"run", "run-script", "run-many", "foreach", "r"}, flag):
		case c.runner.programs[0] == "hatch":
			c.arguments = append(c.arguments, matrixCell().ReplaceAllString(words[i], ":"))
		default:
			c.arguments = append(c.arguments, strings.Split(words[i], ",")...)
		}
	}
	return c
}

// callsOf also knows the programs that run several package scripts at once.
func (t *tree) callsOf(step command) []*call {
	if step.has("run-s", "run-p", "npm-run-all", "concurrently") {
		var calls []*call
		for _, word := range step.words {
			for _, program := range packageScripts.programs {
				word = strings.TrimPrefix(word, program+":")
			}
			calls = append(calls, &call{runner: packageScripts, dir: step.dir, arguments: []string{word}})
		}
		return calls
	}
	if called := t.call(step); called != nil {
		if step.has("turbo", "nx") {
			return append(t.folder(".").pipelineNeeds(called), called)
		}
		return []*call{called}
	}
	// Many other programs run a package script, as `node --run NAME` does.
	at := slices.IndexFunc(step.words, func(word string) bool { return word == "run" || word == "--run" || word == "nr" })
	if at >= 0 && step.testEcosystem() == "" && !step.has("uv", "poetry", "go", "cargo", "golangci-lint") {
		return []*call{t.readCall(&call{runner: packageScripts, dir: step.dir}, step.words[at+1:])}
	}
	return nil
}

func (t *tree) foldersOf(c *call) []*folder {
	if !c.allMembers {
		return []*folder{t.folder(c.dir)}
	}
	members := slices.DeleteFunc(t.folder(c.dir).components()[1:], func(member *folder) bool {
		return !t.folder(c.dir).hasMember(member.dir) || slices.ContainsFunc(c.skips, func(pattern string) bool {
			return doublestar.MatchUnvalidated(pattern, member.packageJSON().Name)
		})
	})
	picked := slices.DeleteFunc(slices.Clone(members), func(member *folder) bool {
		return !slices.ContainsFunc(c.filters, func(filter string) bool {
			return member.dir == path.Join(c.dir, filter) || member.packageJSON().Name == filter
		})
	})
	if len(picked) > 0 {
		return picked
	}
	return members
}

// isDefined reports whether any folder that a call reaches has its script.
func (t *tree) isDefined(c *call) bool {
	return slices.ContainsFunc(t.foldersOf(c), func(here *folder) bool { return len(matching(here.scriptsOf(c.runner), c)) > 0 })
}

// matching gives the scripts that a call names. A package manager takes one, and passes the other words to it.
func matching(scripts map[string]script, c *call) []string {
	patterns := c.arguments
	if c.runner.ecosystem != "" && !c.allMembers {
		patterns = patterns[:min(len(patterns), 1)]
	}
	var names []string
	for _, name := range slices.Sorted(maps.Keys(scripts)) {
		if slices.ContainsFunc(patterns, func(pattern string) bool {
			matches, _ := path.Match(pattern, name)
			if len(pattern) > 2 && pattern[0] == '/' { // pnpm takes /a regular expression/.
				matches, _ = regexp.MatchString(strings.Trim(pattern, "/"), name)
			}
			return matches
		}) {
			names = append(names, name)
		}
	}
	if c.runner == makeTargets {
		names = append(names, patternRules(scripts, patterns)...)
	}
	return names
}
