package discover

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file finds the build that tests need before them. Without it they fail, or vouch for older code.

var (
	buildNames = []string{"build", "compile"}
	// asksForBuild matches a line which says that the tests need a build.
	asksForBuild = lazy.Regexp(`(?i)\b(build|compile)\b[^.|]{0,40}\bbefore (running |you run )?(the |any )?(unit )?test|\b(build|compile) *&& *[\w -]*\btest\b` +
		`|\btests?\b[^.|]{0,40}\b(requires?|needs?|depends? on|runs? against|imports? from)\b[^.|]{0,30}\b(build|built|dist|compiled)\b|\btests?\b[^.|]{0,40}\bbuild\W+first`)
	deniesBuild  = lazy.Regexp(`(?i)\b(no|not|never|without|automatically|e2e|end.to.end|integration|playwright|docker|smoke)\b|n't`)
	builtEntry   = lazy.Regexp(`"(\./)?(dist|build)/`)
	testSettings = lazy.Regexp(`^(vite|vitest|jest)(\.(base|shared))?\.config\.`)
	sourceAlias  = lazy.Regexp(`(?i)alias|tsconfig-?paths|moduleNameMapper`)
	builtPath    = lazy.Regexp(`^(?:\./)?(dist|build|out|lib)[\w-]*/`)
)

// buildBefore gives the safe script that builds what a choice runs, if the choice needs it and does not run it.
func (f *finder) buildBefore(c choice) (candidate, bool) {
	here := f.folder(c.dir)
	// One package that builds itself does not build the others.
	buildsAll := func(step command) bool { return step.dir == c.dir && f.builds(step) }
	if c.suites[0].ecosystem != javascript || slices.ContainsFunc(c.steps, buildsAll) {
		return candidate{}, false
	}
	needed := slices.ContainsFunc(c.steps, f.runsBuiltFiles) || here.saysBuildFirst() || here.buildsFirstInCI() && here.importsBuiltMembers()
	if !needed {
		return candidate{}, false
	}
	for _, name := range buildNames {
		build := here.scriptCandidate(packageScripts, name)
		if build.source != "" && f.isSafe(build.command) {
			return build, true
		}
	}
	return candidate{}, false
}

// builds reports whether a step is a build, or a pipeline, which knows what its tasks need.
func (t *tree) builds(step command) bool {
	return step.has("turbo", "nx") || step.has("tsc") && !step.has("--noEmit") || slices.ContainsFunc(t.callsOf(step), func(called *call) bool {
		return slices.ContainsFunc(called.arguments, func(name string) bool {
			first, what, _ := strings.Cut(name, ":")
			return slices.Contains(buildNames, first) && !notComponents().MatchString(what)
		})
	})
}

// runsBuiltFiles reports whether a test tool is given files from a folder that git ignores.
func (t *tree) runsBuiltFiles(step command) bool {
	return step.runsTests() && !excludes(step) && slices.ContainsFunc(step.words, func(word string) bool {
		return builtPath().MatchString(word) && t.folder(step.dir).ignores(builtPath().FindString(word)+"a.js")
	})
}

func (f *folder) saysBuildFirst() bool {
	for _, file := range slices.Concat(f.instructions(), f.guides()) {
		for row := range strings.Lines(f.text(file)) {
			if strings.Contains(strings.ToLower(row), "test") && asksForBuild().MatchString(row) && !deniesBuild().MatchString(row) {
				return true
			}
		}
	}
	return false
}

// buildsFirstInCI reports whether each job that runs the folder's tests builds before them.
func (f *folder) buildsFirstInCI() bool {
	built, tested := map[string]bool{}, false
	for _, c := range f.ci() {
		called := f.call(c)
		switch {
		case c.dir != f.dir || called == nil || len(called.arguments) == 0:
		case f.builds(c):
			built[c.job] = true
		case isEverydayName(called.arguments[0]) && !built[c.job]:
			return false
		case isEverydayName(called.arguments[0]):
			tested = true
		}
	}
	return tested
}

// importsBuiltMembers reports whether one package of a workspace needs another, whose entry is a file that a build makes.
func (f *folder) importsBuiltMembers() bool {
	if !f.isWorkspace() || f.mapsToSources() {
		return false
	}
	members := f.components()[1:]
	return slices.ContainsFunc(members, func(used *folder) bool {
		file := used.packageJSON()
		return builtEntry().MatchString(string(file.Main)+string(file.Exports)) && !strings.Contains(string(file.Exports), `"./src/`) &&
			slices.ContainsFunc(members, func(user *folder) bool { return user.needsPackage(file.Name) && !user.mapsToSources() })
	})
}

func (f *folder) needsPackage(name string) bool {
	return f.packageJSON().Dependencies[name] != "" || f.packageJSON().DevDependencies[name] != ""
}

// mapsToSources reports whether the folder's tests may be set up to import other packages' sources.
func (f *folder) mapsToSources() bool {
	return slices.ContainsFunc(f.names, func(name string) bool {
		return testSettings().MatchString(name) && sourceAlias().MatchString(f.text(name))
	})
}
