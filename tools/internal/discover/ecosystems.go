package discover

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
)

const (
	golang     = "go"
	rust       = "rust"
	python     = "python"
	javascript = "javascript"
	jvm        = "jvm"
	dotnet     = "dotnet"
	ruby       = "ruby"
	php        = "php"
	swift      = "swift"
	elixir     = "elixir"
)

var (
	includedBuild = lazy.Regexp(`(?m)^includeBuild\W+([\w/-]+)`)
	nxTests       = lazy.Regexp(`@nx/(jest|vite)`)
	binaryTarget  = lazy.Regexp(`\.binaryTarget\([^)]*path: *"([^"]+)"`)
	denoTestFile  = lazy.Regexp(`(^|[/._])test\.m?[jt]sx?$`)
)

var phpunitSettings = []string{"phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"}

var allEcosystems = []string{golang, rust, python, jvm, dotnet, ruby, php, swift, elixir, javascript}

// buildFile is the folder's file that makes it a project of an ecosystem, or "".
func (f *folder) buildFile(ecosystem string) string {
	if ecosystem == dotnet {
		return cmp.Or(f.mainSolution(), f.first(f.solutions()...))
	}
	return f.first(map[string][]string{
		golang:     {"go.mod"},
		rust:       {"Cargo.toml"},
		python:     {"pyproject.toml", "setup.py", "setup.cfg", "tox.ini", "pytest.ini", "manage.py", "Pipfile", "requirements.txt"},
		javascript: {"package.json", "deno.json", "deno.jsonc"},
		jvm:        {"settings.gradle.kts", "settings.gradle", "build.gradle.kts", "build.gradle", "pom.xml"},
		ruby:       {"Gemfile"},
		php:        {"composer.json"},
		swift:      {"Package.swift"},
		elixir:     {"mix.exs"},
	}[ecosystem]...)
}

func (f *folder) ecosystems() []string {
	return slices.DeleteFunc(slices.Clone(allEcosystems), func(name string) bool { return f.buildFile(name) == "" })
}

// reachesDown reports whether the folder's tests include those of projects below it.
func (f *folder) reachesDown(ecosystem string) bool {
	switch ecosystem {
	case golang, ruby:
		return false
	case javascript:
		return f.isWorkspace()
	case rust:
		return strings.Contains("\n"+f.text("Cargo.toml"), "\n[workspace")
	}
	return true
}

func (f *folder) check(id, source string, words ...string) candidate {
	return candidate{command: command{dir: f.dir, words: words}, id: id, source: source}
}

func (f *folder) defaultTests() []candidate {
	all := f.goWorkTest()
	for _, ecosystem := range f.ecosystems() {
		if ecosystem == python && f.has("tox.ini") && strings.Contains(f.text("tox.ini"), "[testenv") && !f.hasOwnEnvironment() {
			// The one environment spares a user the interpreters that only CI has.
			all = append(all, f.check("tox", f.place("tox.ini", "[testenv"), append(f.pythonPrefix(), "tox", "-e", "py")...))
		}
		c, found := f.defaultTest(ecosystem)
		if !found || len(c.words) == 0 {
			continue
		}
		if c.has("pytest", "cargo", "go", "dotnet") {
			c.words = append(c.words, f.flagsInCI(ecosystem)...)
		}
		if ecosystem == jvm && !c.has("mvn", "./mvnw") {
			c.words = append(c.words, f.excludedTestTasks()...)
		}
		all = append(all, c)
		// A pipeline's builds may rewrite files. The package manager runs the tests without them.
		if c.has("turbo", "nx") && f.hasTestedMembers() && f.recursively("test") != nil {
			c.words = f.recursively("test")
			all = append(all, c)
		}
	}
	return all
}

// defaultTest is the ecosystem's usual command. It has no words if the folder shows no sign of tests.
func (f *folder) defaultTest(ecosystem string) (c candidate, found bool) {
	file := f.buildFile(ecosystem)
	if f.text(file) == "" {
		return c, false
	}
	c = f.check(ecosystem+"-test", f.path(file))
	switch ecosystem {
	case golang:
		c.source = f.place(file, "module")
		if f.dir == "." || !f.folder(".").has("go.mod") || f.hasPlainGoTest() {
			c.words = append([]string{"go", "test"}, f.goPackages()...)
		}
	case rust:
		c = f.check("cargo-test", f.place(file, "[workspace]", "[package]"), f.cargo("test")...)
	case python:
		c = f.check("pytest", f.place(file, "[tool.pytest", "[project]"), f.pythonTest()...)
	case javascript:
		c = f.check(f.packageManager()+"-test", f.place(file, `"name"`), f.workspaceTest()...)
		if file != "package.json" && f.hasFile(denoTestFile().MatchString) {
			c = f.check("deno-test", f.path(file), "deno", "test")
		}
	case jvm:
		tool, wrapper := "gradle", "gradlew"
		if file == "pom.xml" {
			tool, wrapper = "mvn", "mvnw"
		}
		c = f.check(tool+"-test", f.place(file, "rootProject.name", "<modelVersion>"), tool, "test")
		if tool == "gradle" && f.hasOtherSuites() {
			c.words[1] = "check"
			if slices.Contains(f.gradleFormatters(true), unknownFormatter) {
				c.words[1] = "allTests"
			}
		}
		if tool == "mvn" && f.needsVerify() {
			c.words[1] = "verify"
		}
		// A task's bare name does not reach into included builds.
		for _, included := range includedBuild().FindAllStringSubmatch(f.text(file), -1) {
			if f.has(included[1] + "/src/test") {
				c.words = append(c.words, ":"+path.Base(included[1])+":test")
			}
		}
		if f.has(wrapper) {
			c.words[0] = "./" + wrapper
		}
		if tool == "gradle" && f.isPartOfPackage() {
			c.words = nil
		}
	case dotnet:
		c.source = f.place(file, "Microsoft Visual Studio Solution", "<Solution")
		if dotnetTests().MatchString(f.text(file)) {
			c.words = []string{"dotnet", "test", file}
			if strings.Contains(f.text("global.json")+f.folder(".").text("global.json"), "Microsoft.Testing.Platform") {
				c.words = []string{"dotnet", "test", "--solution", file} // This runner takes no bare path.
			}
		}
	case ruby:
		c.source = f.place(file, "source")
		c.words = f.rubyTest()
	case php:
		c.source = f.place(file, `"name"`)
		c.words = f.phpTest()
	case swift:
		c.source = f.place(file, "Package(")
		// A binary target that is not there must be built first, in a way that only the project knows.
		binary := binaryTarget().FindStringSubmatch(f.text(file))
		if strings.Contains(f.text(file), ".testTarget") && (binary == nil || f.has(binary[1])) {
			c.words = []string{"swift", "test"}
		}
	case elixir:
		c.source = f.place(file, "defmodule")
		if f.has("test", "apps") {
			c.words = []string{"mix", "test"}
		}
	}
	return c, true
}

func (f *folder) rubyTest() []string {
	switch {
	case f.has("spec/spec_helper_acceptance.rb") && f.has("Rakefile"):
		// In a Puppet module, bare rspec would also run the acceptance tests, which change the machine's own settings.
		return []string{"bundle", "exec", "rake", "spec"}
	case f.has(".rspec", "spec/spec_helper.rb"):
		return []string{"bundle", "exec", "rspec"}
	case f.has("test") && f.has("bin/rails"):
		return []string{"bin/rails", "test"}
	case f.has("test") && f.has("Rakefile"):
		return []string{"bundle", "exec", "rake", "test"}
	}
	return nil
}

func (f *folder) phpTest() []string {
	words := []string{"php", f.composerBin() + "/phpunit"}
	switch {
	case f.has("artisan"):
		words = []string{"php", "artisan", "test"}
	case strings.Contains(f.text("composer.json"), "pestphp/pest"):
		words[1] = f.composerBin() + "/pest"
	}
	if f.has(phpunitSettings...) {
		return words
	}
	for _, dir := range []string{"tests", "test", "Tests", "config", "build"} {
		if file := f.folder(f.path(dir)).first(phpunitSettings...); file != "" {
			return append(words, "-c", dir+"/"+file)
		}
	}
	return nil
}

// composerBin is where Composer installs the programs.
func (f *folder) composerBin() string {
	dir, _ := f.manifest("composer.json").Config["bin-dir"].(string)
	return path.Clean(cmp.Or(dir, "vendor/bin"))
}
