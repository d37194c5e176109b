package discover

import (
	"encoding/xml"
	"slices"
	"strings"
)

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
	Name        string   `xml:"artifactId"`
	Goals       []string `xml:"executions>execution>goals>goal"`
	Skip        string   `xml:"configuration>skip"`
	Outputs     []string `xml:"configuration>outputDirectory"`
	StepOutputs []string `xml:"executions>execution>configuration>outputDirectory"`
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
	"license:update-project-license": "license.skipUpdateProjectLicense",
	"prettier:write":                 "prettier.skip", "spring-javaformat:apply": "spring-javaformat.skip", "rewrite:run": "rewrite.skip", "rewrite:runNoFork": "rewrite.skip",
	"ktlint:format": "ktlint.skip", "git-code-format:format-code": "gcf.skip", "editorconfig:format": "editorconfig.skip",
}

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
		if file.Parent == "io.quarkiverse" && module.has("docs/pom.xml") && !strings.Contains(line, " -pl ") {
			flags = append(flags, "--projects=!docs") // That module writes the tracked pages of the manual.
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
		if goal == "generate" && p.Skip != "true" && strings.Contains(strings.Join(slices.Concat(p.Outputs, p.StepOutputs), " "), "src/main/java") {
			// NAME.skip is the custom among generators, unless the project has a property of its own.
			property, isOwn := strings.CutPrefix(strings.TrimSuffix(p.Skip, "}"), "${")
			if !isOwn {
				property = name + ".skip"
			}
			flags = append(flags, "-D"+property+"=true")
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
