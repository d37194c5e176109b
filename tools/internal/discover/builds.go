package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file finds what a command does because of the project's settings, which its own words do not show.

// rewrites reports whether a step never ends or changes the project's files, by its words or by the settings.
func (t *tree) rewrites(step command) bool {
	if step.records() && (step.testEcosystem() != "" || t.call(step) != nil || t.shellScript(step) != "" || step.has("export")) {
		return true
	}
	calls := t.callsOf(step)
	if slices.ContainsFunc(calls, t.soundsLikeWriting) || slices.ContainsFunc(calls, t.outputsTracked) || len(t.offSwitches(step)) > 0 {
		return true
	}
	if generator().MatchString(step.line()) && t.folder(step.dir).tracksGenerated() {
		return true
	}
	if t.runsScript(step) {
		// A script that is named after a tool does what its own steps do.
		called := t.call(step)
		step.words = slices.DeleteFunc(slices.Clone(step.words), func(word string) bool { return word == called.arguments[0] || slices.Contains(called.skips, word) })
	}
	return step.unsafe() || step.addsDependency() || t.writesTracked(step) || t.folder(step.dir).fixes(step) || t.folder(".").fixes(step)
}

var (
	fixerName     = lazy.Regexp(`(^|[:_.-])(fmt|format|fix|tidy)$`)
	generatorName = lazy.Regexp(`(^|[:_.-])(generate|gen|codegen|manifests|mocks)$`)
	generator     = lazy.Regexp(` (graphql-codegen|openapi-ts|openapi-typescript|orval|\S+ generate) `)
	keepsRunning  = lazy.Regexp(`singleRun\W+false`)
	generatedFile = lazy.Regexp(`(^|[/._])(generated|gen)[/._]`)
	checkerName   = lazy.Regexp(`check|test|verify`)
)

// soundsLikeWriting goes by a script's name, since its tool, or the file that defines it, may be unknown here.
// JavaScript's generators often write what git ignores, so there the package's files must show it too.
func (t *tree) soundsLikeWriting(c *call) bool {
	names := c.arguments
	if c.runner.ecosystem != "" {
		names = names[:min(len(names), 1)]
	}
	return slices.ContainsFunc(names, func(name string) bool {
		here := t.folder(c.dir)
		switch {
		case checkerName().MatchString(name):
			return false
		case fixerName().MatchString(name):
			return !here.onlyChecksFormat(c.runner, name)
		case !generatorName().MatchString(name):
			return false
		case c.runner.ecosystem == javascript:
			return slices.ContainsFunc(t.foldersOf(c), func(member *folder) bool {
				return member.scriptsOf(c.runner)[name].body != "" && member.tracksGenerated()
			})
		}
		return !here.writesOnlyIgnored(c.runner, name)
	})
}

// onlyChecksFormat reports whether each step of a script is a formatter that is told to only look.
func (f *folder) onlyChecksFormat(r *runner, name string) bool {
	steps := slices.DeleteFunc(f.expand(command{dir: f.dir, words: f.invocation(r, name)})[1:], func(step command) bool { return step.line() == " just " })
	return len(steps) > 0 && !slices.ContainsFunc(steps, func(step command) bool {
		return !step.onlyReads() || !knownEffects().onlyLooks.MatchString(step.line())
	})
}

func (f *folder) findGenerated() bool {
	return f.hasFile(func(name string) bool {
		isJavaScript := sourceFiles[javascript]().MatchString(path.Ext(name))
		return isJavaScript && generatedFile().MatchString(name) && f.isTrackedFile(f.path(name))
	})
}

// writesOnlyIgnored reports whether a task says what it writes, and git ignores all of that.
func (f *folder) writesOnlyIgnored(r *runner, name string) bool {
	f.scriptsOf(r) // Reading the tasks notes their outputs.
	outputs := f.outputs[r.programs[0]+" "+name]
	return len(outputs) > 0 && !slices.ContainsFunc(outputs, func(file string) bool { return !f.ignores(file) })
}

// fixes reports whether the folder's files make a tool write.
func (f *folder) fixes(step command) bool {
	line := step.line()
	for _, setting := range knownEffects().settings {
		if setting.tool.MatchString(line) && !step.has("--no-fix", "--check", "--dry-run") &&
			slices.ContainsFunc(setting.files, func(name string) bool { return f.tracks(name) && setting.text.MatchString(f.text(name)) }) {
			return true
		}
	}
	return false
}

// ignoresFailures matches the setting of Gradle's and of Maven's tests.
var ignoresFailures = lazy.Regexp(`(?s)(\btest|<Test>(\(\))?(\.configureEach)?) \{[^{}]*ignoreFailures = true\s|<testFailureIgnore>true`)

// excusesFailure reports whether a tool is told to succeed whatever it finds.
func (t *tree) excusesFailure(step command) bool {
	here := t.folder(step.dir)
	return step.has("--exit-zero", "-Dmaven.test.failure.ignore=true", "-Dmaven.test.failure.ignore") ||
		step.testEcosystem() == jvm && ignoresFailures().MatchString(here.text(here.first("build.gradle.kts", "build.gradle", "pom.xml")))
}

// guarded adds the flags that keep a tool from formatting the sources or watching them.
func (t *tree) guarded(c command) command {
	c.words = slices.Concat(c.words, t.offSwitches(c))
	return c
}

// offSwitches are the flags that a step lacks to turn off what it does unasked: formatting the sources, or watching them.
func (t *tree) offSwitches(step command) []string {
	here, line := t.folder(step.dir), step.line()
	var flags []string
	switch {
	case strings.Contains(line, " mvn ") || strings.Contains(line, " mvnw "):
		flags = here.mavenSwitches(line)
	case strings.Contains(line, " karma start ") && !strings.Contains(line, "ingle") && keepsRunning().MatchString(here.buildTexts("karma*.{js,cjs,ts}")):
		return []string{"--single-run"}
	case strings.Contains(line, " gradle ") || strings.Contains(line, " gradlew "):
		for _, task := range here.gradleFormatters(step.has("check", "build")) {
			if !step.has(task) {
				flags = append(flags, "-x", task)
			}
		}
		return flags
	case strings.Contains(line, " ng test ") && !slices.ContainsFunc(step.words, func(word string) bool { return strings.Contains(word, "watch") }):
		return []string{"--watch=false"}
	case step.has("dotnet") && step.has("test", "build"):
		flags = slices.Clone(t.folder(".").msbuildSwitches()) // A project inherits the settings of the folders above it.
	}
	return slices.DeleteFunc(flags, func(flag string) bool { return step.has(flag) })
}

// buildTexts joins the files that match a pattern, in the folder and in the components below it.
func (f *folder) buildTexts(pattern string) string {
	var all strings.Builder
	for _, below := range f.components() {
		for _, name := range below.names {
			if doublestar.MatchUnvalidated(pattern, name) {
				all.WriteString(below.text(name) + "\n")
			}
		}
	}
	return all.String()
}

// unknownFormatter stands for one that no known flag turns off. A command that has it is unsafe, and so is not proposed.
const unknownFormatter = "--write"

// frozen keeps uv, npm and pixi from rewriting the lock file, which they do by default whenever they find it out of date.
func (t *tree) frozen(c command) command {
	steps := t.expand(c)
	updates := func(lock string, calls ...string) bool {
		return slices.ContainsFunc(steps, func(step command) bool {
			return slices.ContainsFunc(calls, func(call string) bool { return strings.Contains(step.line(), " "+call+" ") }) &&
				!step.has("--frozen", "--locked", "--no-sync", "--no-project") && t.hasLock(step.dir, lock)
		})
	}
	c.env = slices.Clone(c.env)
	if updates("package-lock.json", "npm install", "npm i") {
		c.env = append(c.env, "npm_config_save=false")
	}
	if updates("pixi.lock", "pixi run") {
		c.env = append(c.env, "PIXI_FROZEN=true")
	}
	switch {
	case !updates("uv.lock", "uv run", "uv sync") || slices.ContainsFunc(c.env, func(setting string) bool { return strings.HasPrefix(setting, "UV_") }):
	case c.words[0] == "uv" && !c.has("--frozen", "--locked", "--no-sync"):
		c.words = slices.Insert(slices.Clone(c.words), 2, "--frozen")
	case slices.ContainsFunc(steps, func(step command) bool { return step.has("--locked", "lock") }): // uv refuses to do both.
		c.env = append(c.env, "UV_LOCKED=1")
	default:
		c.env = append(c.env, "UV_FROZEN=1")
	}
	return c
}

// hasLock reports whether a folder, or one above it, keeps a lock file.
func (t *tree) hasLock(dir, name string) bool {
	return t.folder(dir).tracks(name) || dir != "." && t.hasLock(path.Dir(dir), name)
}
