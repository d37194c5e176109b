package discover

import (
	"encoding/xml"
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
	if slices.ContainsFunc(t.callsOf(step), t.soundsLikeWriting) || len(t.offSwitches(step)) > 0 {
		return true
	}
	if t.runsScript(step) {
		// A script that is named after a tool does what its own steps do.
		name := t.call(step).arguments[0]
		step.words = slices.DeleteFunc(slices.Clone(step.words), func(word string) bool { return word == name })
	}
	return step.unsafe() || step.addsDependency() || t.folder(step.dir).fixes(step) || t.folder(".").fixes(step)
}

var (
	fixerName     = lazy.Regexp(`(^|[:_.-])(fmt|format|fix|tidy)$`)
	generatorName = lazy.Regexp(`(^|[:_.-])(generate|gen|codegen|manifests|mocks)$`)
	checkerName   = lazy.Regexp(`check|test|verify`)
)

// soundsLikeWriting goes by a script's name, since its tool, or the file that defines it, may be unknown here.
// JavaScript's generators tend to write what git ignores.
func (t *tree) soundsLikeWriting(c *call) bool {
	names := c.arguments
	if c.runner.ecosystem != "" {
		names = names[:min(len(names), 1)]
	}
	return slices.ContainsFunc(names, func(name string) bool {
		generates := generatorName().MatchString(name) && c.runner.ecosystem != javascript
		return !checkerName().MatchString(name) && (fixerName().MatchString(name) || generates && !t.folder(c.dir).writesOnlyIgnored(c.runner, name))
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
		flags = t.folder(".").msbuildSwitches() // A project inherits the settings of the folders above it.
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

var (
	// gradleInert matches comments, and lines that only pass a task on to the included builds.
	gradleInert     = lazy.Regexp(`(?m)^\s*//.*|.*includedBuild.*`)
	gradleDepends   = lazy.Regexp(`\b(dependsOn|finalizedBy)\b(\(\s*\n[^)]*|.*)`)
	gradleFormatter = lazy.Regexp(`\b(spotless\w*Apply|(ktlint|ktfmt|license|googleJava)Format|formatKotlin)\b`)
	detektCorrects  = lazy.Regexp(`autoCorrect(\s*=\s*|\.set\()true`)
	// includedBuildAnywhere also matches a build of plugins.
	includedBuildAnywhere = lazy.Regexp(`(?m)^\s*includeBuild[ ("']+(\w[\w/-]*)`)
	// otherDetektTasks matches a dependency on more of its tasks than the one named detekt.
	otherDetektTasks = lazy.Regexp(`dependsOn.*(Detekt|detekt[A-Z])`)
)

// gradleFormatters are the tasks that rewrite sources and that other tasks depend on. Detekt runs only among the checks.
func (f *folder) gradleFormatters(checks bool) []string {
	text := f.buildTexts("*.gradle{,.kts}")
	// The tasks of an included build are not this one's, and Gradle refuses to leave out a task that it lacks.
	for _, included := range includedBuildAnywhere().FindAllStringSubmatch(f.text(f.buildFile(jvm)), -1) {
		own := f.folder(f.path(included[1]))
		if script := own.text(own.first("build.gradle.kts", "build.gradle")); script != "" {
			text = strings.Replace(text, script, "", 1)
		}
	}
	for _, name := range f.glob("{buildSrc,build-logic,gradle}/**/*.{gradle,kts,kt,groovy}") {
		text += f.text(name) + "\n"
	}
	text = gradleInert().ReplaceAllString(text, "")
	tasks := gradleFormatter().FindAllString(strings.Join(gradleDepends().FindAllString(text, -1), "\n"), -1)
	if checks && detektCorrects().MatchString(text) {
		tasks = append(tasks, "detekt")
		if otherDetektTasks().MatchString(text) {
			tasks = append(tasks, unknownFormatter)
		}
	}
	slices.Sort(tasks)
	return slices.Compact(tasks)
}

var (
	msbuildCommand  = lazy.Regexp(`<Exec\s[^>]*Command="([^"]*)"`)
	solutionProject = lazy.Regexp(`"([^"]+\.csproj)"`)
)

func (f *folder) msbuildSwitches() (flags []string) {
	text := f.buildTexts("*.{props,targets,csproj}")
	if strings.Contains(strings.ToLower(text), "csharpier.msbuild") {
		flags = append(flags, "-p:CSharpier_Bypass=true")
	}
	projects := f.components()
	for _, listed := range solutionProject().FindAllStringSubmatch(f.text(f.buildFile(dotnet)), -1) {
		if dir, found := f.moved(f.dir, path.Dir(strings.ReplaceAll(listed[1], `\`, "/"))); found {
			projects = append(projects, f.folder(dir))
		}
	}
	if slices.ContainsFunc(projects, (*folder).formatsInMSBuild) {
		flags = append(flags, unknownFormatter)
	}
	return flags
}

// formatsInMSBuild reports whether a project's build runs `dotnet format`, or a package script that rewrites files.
func (f *folder) formatsInMSBuild() bool {
	for _, name := range f.withExtension(".props", ".targets", ".csproj") {
		for _, run := range msbuildCommand().FindAllStringSubmatch(f.text(name), -1) {
			step := parse(f.dir, run[1])
			if step.has("dotnet") && step.unsafe() || f.call(step) != nil && slices.ContainsFunc(f.expand(step)[1:], command.unsafe) {
				return true
			}
		}
	}
	return false
}

type pom struct {
	Parent   string        `xml:"parent>groupId"`
	Plugins  []mavenPlugin `xml:"build>plugins>plugin"`
	Managed  []mavenPlugin `xml:"build>pluginManagement>plugins>plugin"`
	Profiles []struct {
		ID         string        `xml:"id"`
		Activation *struct{}     `xml:"activation"`
		Plugins    []mavenPlugin `xml:"build>plugins>plugin"`
	} `xml:"profiles>profile"`
}

type mavenPlugin struct {
	Name  string   `xml:"artifactId"`
	Goals []string `xml:"executions>execution>goals>goal"`
}

func (f *folder) readPom() (file pom) {
	_, project, _ := strings.Cut(f.text("pom.xml"), "<project") // The declaration may name an encoding that the decoder lacks.
	decoder := xml.NewDecoder(strings.NewReader("<project" + project))
	decoder.Strict = false
	_ = decoder.Decode(&file) // Maven refuses a broken file, so it runs no plugin.
	return file
}

// mavenSkips has the property that turns off each goal that rewrites sources.
var mavenSkips = map[string]string{
	"spotless:apply": "spotless.apply.skip", "formatter:format": "formatter.skip", "fmt:format": "fmt.skip", "impsort:sort": "impsort.skip",
	"sortpom:sort": "sort.skip", "tidy:pom": "tidy.skip", "license:format": "license.skip", "license:update-file-header": "license.skipUpdateLicense",
	"prettier:write": "prettier.skip", "spring-javaformat:apply": "spring-javaformat.skip", "rewrite:run": "rewrite.skip", "rewrite:runNoFork": "rewrite.skip",
	"ktlint:format": "ktlint.skip", "git-code-format:format-code": "gcf.skip", "editorconfig:format": "editorconfig.skip",
}

// unknownFormatter stands for one that no known flag turns off. A command that has it is unsafe, and so is not proposed.
const unknownFormatter = "--write"

func (f *folder) mavenSwitches(line string) []string {
	asked := line + f.text(".mvn/maven.config")
	var flags []string
	for _, module := range f.components() {
		file := module.pom()
		plugins := slices.Concat(file.Plugins, file.Managed)
		for _, profile := range file.Profiles {
			if profile.Activation != nil || strings.Contains(asked, "-P") && strings.Contains(asked, profile.ID) {
				plugins = append(plugins, profile.Plugins...)
			}
		}
		if file.Parent == "io.quarkiverse" || file.Parent == "io.smallrye" { // These families' parents format every build.
			flags = append(flags, "-Dformatter.skip=true", "-Dimpsort.skip=true")
		}
		for _, plugin := range plugins {
			flags = append(flags, plugin.switches()...)
		}
	}
	slices.Sort(flags)
	return slices.Compact(flags)
}

func (p mavenPlugin) switches() (flags []string) {
	name := strings.NewReplacer("maven-", "", "-maven-plugin", "", "-plugin", "").Replace(p.Name)
	for _, goal := range strings.Fields(strings.Join(p.Goals, " ")) {
		for known, property := range mavenSkips {
			// A goal that a property names may be any.
			if known == name+":"+goal || strings.HasPrefix(goal, "${") && strings.HasPrefix(known, name+":") {
				flags = append(flags, "-D"+property+"=true")
			}
		}
		if goal == "format" && mavenSkips[name+":"+goal] == "" {
			flags = append(flags, unknownFormatter)
		}
	}
	return flags
}

// needsVerify reports whether a Maven build has tests that only `verify` reaches, or unpacks a jar that `test` would not build.
func (f *folder) needsVerify() bool {
	return slices.ContainsFunc(f.components(), func(module *folder) bool {
		return slices.ContainsFunc(module.pom().Plugins, func(plugin mavenPlugin) bool {
			unpacks := plugin.Name == "maven-dependency-plugin" && slices.ContainsFunc(plugin.Goals, func(goal string) bool { return strings.HasPrefix(goal, "unpack") })
			return unpacks || plugin.Name == "maven-failsafe-plugin" || plugin.Name == "maven-invoker-plugin"
		})
	})
}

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
