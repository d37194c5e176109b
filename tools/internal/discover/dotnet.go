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
