package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

var (
	// gradleInert matches comments, and lines that only pass a task on to the included builds.
	gradleInert     = lazy.Regexp(`(?m)^\s*//.*|.*includedBuild.*`)
	gradleDepends   = lazy.Regexp(`\b(dependsOn|finalizedBy)\b(\(\s*\n[^)]*|.*)`)
	gradleFormatter = lazy.Regexp(`\b(spotless\w*Apply|(ktlint|ktfmt|license|googleJava)Format|formatKotlin)\b`)
	detektCorrects  = lazy.Regexp(`(?s)[dD]etekt.{0,600}?autoCorrect(\s*=\s*|\.set\()true`)
	jvmPlugin       = lazy.Regexp(`kotlin\("jvm"\)|kotlin\.jvm|java-library`)
	// includedBuildAnywhere also matches a build of plugins.
	includedBuildAnywhere = lazy.Regexp(`(?m)^\s*includeBuild[ ("']+(\w[\w/-]*)`)
	// otherDetektTasks matches a dependency on more of its tasks than the one named detekt.
	otherDetektTasks = lazy.Regexp(`dependsOn.*(Detekt|detekt[A-Z])`)
)

func (f *folder) readGradleScripts() string {
	text := f.buildTexts("*.gradle{,.kts}")
	// The tasks of an included build are not this one's, and Gradle refuses to leave out a task that it lacks.
	for _, included := range includedBuildAnywhere().FindAllStringSubmatch(f.text(f.buildFile(jvm)), -1) {
		own := f.folder(f.path(included[1]))
		if script := own.text(own.first("build.gradle.kts", "build.gradle")); script != "" {
			text = strings.Replace(text, script, "", 1)
		}
	}
	texts := []string{text}
	for _, name := range f.glob("{buildSrc,build-logic,gradle}/**/*.{gradle,kts,kt,groovy}") {
		if !strings.Contains(name, "/bin/") && !strings.Contains(name, "/build/") || strings.Contains(name, "/src/") {
			texts = append(texts, f.text(name))
		}
	}
	return gradleInert().ReplaceAllString(strings.Join(texts, "\n"), "")
}

// gradleFormatters are the tasks that rewrite sources and that other tasks depend on. Detekt runs only among the checks.
func (f *folder) gradleFormatters(checks bool) []string {
	text := f.gradleScripts()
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

// isMultiplatform reports whether a Gradle build has Kotlin Multiplatform projects, whose tests the task `test` does not run.
func (f *folder) isMultiplatform() bool {
	return slices.ContainsFunc(f.components(), func(project *folder) bool { return project.has("src/commonMain") })
}

// hasOtherSuites reports whether a Gradle build has tests that need no service, and that the task `test` does not run.
func (f *folder) hasOtherSuites() bool {
	return f.isMultiplatform() || f.has("settings.gradle", "settings.gradle.kts") && f.has("src/functionalTest")
}

// missesJVMModules reports whether a call of Gradle runs only an Android variant's tests, though plain JVM modules have some too.
func (f *folder) missesJVMModules(c command) bool {
	if !slices.ContainsFunc(c.words, androidTests().MatchString) || c.has("test", "check", "build") || strings.Contains(c.line(), ":test ") {
		return false
	}
	return slices.ContainsFunc(f.components()[1:], func(module *folder) bool {
		return module.has("src/test") && jvmPlugin().MatchString(module.text(module.buildFile(jvm))) && !strings.HasPrefix(path.Base(module.dir), "build")
	})
}

// isPartOfPackage reports whether the folder is the Android half of a JavaScript package, which only an app can build.
func (f *folder) isPartOfPackage() bool {
	return f.dir != "." && f.folder(path.Dir(f.dir)).has("package.json") && path.Base(f.dir) == "android" && !f.has("settings.gradle", "settings.gradle.kts")
}

// excludedTestTasks gives the flags with which the instructions leave a module's integration tests out of a whole build.
func (f *folder) excludedTestTasks() (flags []string) {
	for _, c := range f.namedIn(f.instructions()) {
		task := c.option("-x")
		if c.has("build", "check") && strings.HasSuffix(task, ":test") && servicesNeeded().MatchString(task) && !slices.Contains(flags, task) {
			flags = append(flags, "-x", task)
		}
	}
	return flags
}
