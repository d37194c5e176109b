package discover

import (
	"encoding/xml"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// This file finds what a command does because of the project's settings, which its own words do not show.

// rewrites reports whether a step never ends or changes the project's files, by its words or by the settings.
func (t *tree) rewrites(step command) bool {
	if step.records() && (step.testEcosystem() != "" || t.call(step) != nil || t.shellScript(step) != "" || step.has("export")) {
		return true
	}
	return step.unsafe() || slices.ContainsFunc(t.callsOf(step), (*call).soundsLikeWriting) || len(t.offSwitches(step)) > 0 || t.folder(step.dir).fixes(step) || t.folder(".").fixes(step)
}

var (
	fixerName     = regexp.MustCompile(`(^|[:_.-])(fmt|format|fix|tidy)$`)
	generatorName = regexp.MustCompile(`(^|[:_.-])(generate|gen|codegen|manifests|mocks)$`)
	checkerName   = regexp.MustCompile(`check|test|verify`)
)

// soundsLikeWriting goes by a script's name, since its tool, or the file that defines it, may be unknown here.
// JavaScript's generators tend to write what git ignores.
func (c *call) soundsLikeWriting() bool {
	names := c.arguments
	if c.runner.ecosystem != "" {
		names = names[:min(len(names), 1)]
	}
	return slices.ContainsFunc(names, func(name string) bool {
		return !checkerName.MatchString(name) && (fixerName.MatchString(name) || generatorName.MatchString(name) && c.runner.ecosystem != javascript)
	})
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
		flags = here.mavenSwitches()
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
		if strings.Contains(strings.ToLower(here.buildTexts("*.{props,targets,csproj}")+t.folder(".").buildTexts("*.props")), "csharpier.msbuild") {
			flags = []string{"-p:CSharpier_Bypass=true"}
		}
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
	gradleInert     = regexp.MustCompile(`(?m)^\s*//.*|.*includedBuild.*`)
	gradleDepends   = regexp.MustCompile(`\b(dependsOn|finalizedBy)\b.*`)
	gradleFormatter = regexp.MustCompile(`\b(spotless\w*Apply|(ktlint|ktfmt|license|googleJava)Format|formatKotlin)\b`)
	detektCorrects  = regexp.MustCompile(`autoCorrect(\s*=\s*|\.set\()true`)
)

// gradleFormatters are the tasks that rewrite sources and that other tasks depend on. Detekt runs only among the checks.
func (f *folder) gradleFormatters(checks bool) []string {
	text := f.buildTexts("*.gradle{,.kts}")
	for _, name := range f.glob("{buildSrc,build-logic,gradle}/**/*.{gradle,kts,kt,groovy}") {
		text += f.text(name) + "\n"
	}
	text = gradleInert.ReplaceAllString(text, "")
	tasks := gradleFormatter.FindAllString(strings.Join(gradleDepends.FindAllString(text, -1), "\n"), -1)
	if checks && detektCorrects.MatchString(text) {
		tasks = append(tasks, "detekt")
	}
	slices.Sort(tasks)
	return slices.Compact(tasks)
}

type pom struct {
	Parent   string        `xml:"parent>groupId"`
	Plugins  []mavenPlugin `xml:"build>plugins>plugin"`
	Managed  []mavenPlugin `xml:"build>pluginManagement>plugins>plugin"`
	Profiles []struct {
		Activation *struct{}     `xml:"activation"`
		Plugins    []mavenPlugin `xml:"build>plugins>plugin"`
	} `xml:"profiles>profile"`
}

type mavenPlugin struct {
	Name  string   `xml:"artifactId"`
	Goals []string `xml:"executions>execution>goals>goal"`
}

func (f *folder) pom() (file pom) {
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

// unknownFormatter stands for a goal that no known property turns off.
const unknownFormatter = "--write"

func (f *folder) mavenSwitches() []string {
	var flags []string
	for _, module := range f.components() {
		file := module.pom()
		plugins := slices.Concat(file.Plugins, file.Managed)
		for _, profile := range file.Profiles {
			if profile.Activation != nil { // Any other runs only when it is asked for.
				plugins = append(plugins, profile.Plugins...)
			}
		}
		if file.Parent == "io.quarkiverse" || file.Parent == "io.smallrye" { // These families' parents format every build.
			flags = append(flags, "-Dformatter.skip=true", "-Dimpsort.skip=true")
		}
		for _, plugin := range plugins {
			name := strings.NewReplacer("maven-", "", "-maven-plugin", "", "-plugin", "").Replace(plugin.Name)
			for _, goal := range plugin.Goals {
				if property := mavenSkips[name+":"+goal]; property != "" {
					flags = append(flags, "-D"+property+"=true")
				} else if goal == "format" {
					flags = append(flags, unknownFormatter)
				}
			}
		}
	}
	slices.Sort(flags)
	return slices.Compact(flags)
}

// hasIntegrationTests reports whether a Maven build has tests that only `verify` reaches.
func (f *folder) hasIntegrationTests() bool {
	return slices.ContainsFunc(f.components(), func(module *folder) bool {
		return slices.ContainsFunc(module.pom().Plugins, func(plugin mavenPlugin) bool {
			return plugin.Name == "maven-failsafe-plugin" || plugin.Name == "maven-invoker-plugin"
		})
	})
}

// frozen keeps uv from rewriting the lock file, which it does by default whenever it finds that out of date.
func (t *tree) frozen(c command) command {
	steps := t.expand(c)
	locks := slices.ContainsFunc(steps, func(step command) bool {
		line := step.line()
		return (strings.Contains(line, " uv run ") || strings.Contains(line, " uv sync ")) &&
			!step.has("--frozen", "--locked", "--no-sync", "--no-project") && t.hasLock(step.dir, "uv.lock")
	})
	switch {
	case !locks || slices.ContainsFunc(c.env, func(setting string) bool { return strings.HasPrefix(setting, "UV_") }):
	case c.words[0] == "uv" && !c.has("--frozen", "--locked", "--no-sync"):
		c.words = slices.Insert(slices.Clone(c.words), 2, "--frozen")
	case slices.ContainsFunc(steps, func(step command) bool { return step.has("--locked", "lock") }): // uv refuses to do both.
		c.env = append(slices.Clone(c.env), "UV_LOCKED=1")
	default:
		c.env = append(slices.Clone(c.env), "UV_FROZEN=1")
	}
	return c
}

// hasLock reports whether a folder, or one above it, keeps a lock file.
func (t *tree) hasLock(dir, name string) bool {
	return t.folder(dir).tracks(name) || dir != "." && t.hasLock(path.Dir(dir), name)
}
