package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

// solutions has the whole ones first, and of those the shortest name, which tends to be the main one.
func (f *folder) solutions() []string {
	whole := f.withExtension(".sln", ".slnx")
	slices.SortStableFunc(whole, func(a, b string) int { return len(a) - len(b) })
	return append(whole, f.withExtension(".slnf")...)
}

var (
	msbuildCommand = lazy.Regexp(`<Exec\s[^>]*Command="([^"]*)"`)
	dotnetTests    = lazy.Regexp(`(?i)test|\.specs?\.`)
	testProject    = lazy.Regexp(`(?i)(test|spec)[^/]*\.[cf]sproj$`)
	// notUnitTests matches the projects whose tests need more than the code, and those that only help tests.
	notUnitTests    = lazy.Regexp(`(?i)(integration|e2e|endtoend|acceptance|smoke|bench|perf|aot|helper|util|common|shared|fixture|sample)[^/]*$`)
	solutionProject = lazy.Regexp(`"([^"]+\.csproj)"`)
)

func (f *folder) readMSBuildSwitches() (flags []string) {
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

// mainSolution is the first that lists tests, or "".
func (f *folder) mainSolution() string {
	for _, name := range f.solutions() {
		if dotnetTests().MatchString(f.text(name)) && !strings.Contains(name, "Analyzers") {
			return name
		}
	}
	return ""
}

// withoutDotnetTarget takes the solution or the project out of a call of `dotnet test`, if that has all the everyday tests. It gives the file too.
func (f *folder) withoutDotnetTarget(c command) (rest command, file string) {
	for i, word := range c.words {
		name := path.Clean(word)
		state := f.s.Files.File(f.path(name))
		if i < 2 || !state.Exists || name == "." {
			continue
		}
		if inside := f.folder(f.path(name)); state.Dir {
			name = path.Join(name, inside.first(slices.Concat(inside.solutions(), inside.withExtension(".csproj", ".fsproj"))...))
		}
		isOther := func(other string) bool {
			return other != name && testProject().MatchString(other) && !notUnitTests().MatchString(other)
		}
		if strings.HasPrefix(path.Ext(name), ".sln") || testProject().MatchString(name) && !notUnitTests().MatchString(name) && !f.hasFile(isOther) {
			c.words = slices.DeleteFunc(slices.Clone(c.words), func(other string) bool { return other == word || other == "--project" || other == "--solution" })
			return c, f.path(name)
		}
	}
	return c, ""
}
