package matrix

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

// manifests are the files that tools read with no mention on their command line: what to build, with which
// dependencies, and with which version of the toolchain. docs/cache.md sums them up.
var manifests = strings.Fields(`
	go.mod go.sum go.work go.work.sum .go-version
	package.json package-lock.json npm-shrinkwrap.json yarn.lock pnpm-lock.yaml pnpm-workspace.yaml bun.lock bun.lockb bunfig.toml
	deno.json deno.jsonc deno.lock tsconfig*.json .npmrc .yarnrc .yarnrc.yml .nvmrc .node-version .bun-version
	pyproject.toml setup.py setup.cfg tox.ini pytest.ini requirements*.txt constraints*.txt Pipfile Pipfile.lock poetry.lock
	uv.lock uv.toml pdm.lock pylock.toml environment.yml environment.yaml pixi.toml pixi.lock .python-version
	Cargo.toml Cargo.lock rust-toolchain rust-toolchain.toml
	Gemfile Gemfile.lock *.gemspec Rakefile .ruby-version composer.json composer.lock .php-version
	pom.xml build.gradle build.gradle.kts settings.gradle settings.gradle.kts gradle.properties gradle.lockfile build.sbt
	deps.edn project.clj .java-version .sdkmanrc
	*.csproj *.fsproj *.sln *.slnx Directory.*.props Directory.*.targets packages.lock.json global.json
	mix.exs mix.lock rebar.config rebar.lock Package.swift Package.resolved .swift-version Podfile Podfile.lock
	pubspec.yaml pubspec.lock *.cabal cabal.project stack.yaml build.zig build.zig.zon
	Makefile makefile GNUmakefile CMakeLists.txt meson.build conanfile.* vcpkg.json justfile Justfile Taskfile.yml Taskfile.yaml
	MODULE.bazel MODULE.bazel.lock .bazelversion .bazelrc flake.nix flake.lock .terraform.lock.hcl .terraform-version
	.tool-versions mise.toml .mise.toml mise.lock`)

// Implied names what a case with inputs is bound to besides them. One with none is bound to every file already.
func Implied(c schemas.Case) schemas.Implied {
	if !c.Declared() {
		return schemas.Implied{}
	}
	implied := schemas.Implied{Names: manifests, Exclude: c.Excluded()}
	globs := slices.Clone(c.Paths)
	words := commandWords(c.Run)
	implied.Folders = foldersEntered(path.Join(".", c.Dir), words)
	// A variable names a file as well as an argument does, as in CONFIG=ci.toml.
	for _, name := range slices.Sorted(maps.Keys(c.Env)) {
		words = append(words, commandWords([]string{c.Env[name]})...)
	}
	for _, word := range words {
		if path.IsAbs(word) || strings.Contains(word, ":/") {
			implied.Files = append(implied.Files, word)
			continue
		}
		for _, folder := range implied.Folders {
			if filesByWildcard().MatchString(word) {
				globs = append(globs, path.Join(folder, word))
			} else {
				implied.Files = append(implied.Files, path.Join(folder, word))
			}
		}
	}
	// Leaving out what the inputs cover often spares a call of git.
	implied.Globs = slices.DeleteFunc(globs, func(glob string) bool {
		return strings.HasPrefix(glob, "../") || scope.Within([]string{glob}, c.Inputs)
	})
	return implied
}

var (
	shellWord       = lazy.Regexp(`"[^"]*"|'[^']*'|(?:\\ |[^\s;|&()<>"'` + "`" + `])+`)
	filesByWildcard = lazy.Regexp(`^[\w./*-]*\*[\w./*-]*\.\w+$`)
	// workingFolder is how a shell's command spells the folder that it starts in.
	workingFolder = strings.NewReplacer("$PWD/", "", "${PWD}/", "", `\ `, " ", `\`, "/")
)

// commandWords gives, in order, each piece of a command line that could be a path. It reads an argument both
// whole and as a shell would, and need not be exact: a piece that names no file counts for nothing.
func commandWords(argv []string) (words []string) {
	var add func(text string)
	add = func(text string) {
		word := workingFolder.Replace(text)
		if len(words) > 0 && words[len(words)-1] == "-m" {
			module := strings.ReplaceAll(word, ".", "/")
			words = append(words, module+".py", module+"/__main__.py")
		}
		words = append(words, word)
		// As in --config=ci.toml, a.py,b.py, @options, test.py::case and -fbuild.mk.
		pieces := strings.FieldsFunc(word, func(r rune) bool { return strings.ContainsRune("=,:@", r) })
		if !slices.Equal(pieces, []string{word}) {
			words = append(words, pieces...)
		}
		if len(word) > 2 && word[0] == '-' && word[1] != '-' {
			words = append(words, word[2:])
		}
		for _, inner := range shellWord().FindAllString(text, -1) {
			inner = strings.Trim(inner, `"'`)
			if inner != text {
				add(inner)
			}
		}
	}
	for _, argument := range argv {
		add(argument)
	}
	return words
}

// entering are the words after which a command names the folder that it works in.
var entering = []string{"cd", "pushd", "-C", "--directory", "--dir", "--cwd", "--prefix", "--project"}

// foldersEntered gives the case's own folder, and each that its command may move to.
func foldersEntered(dir string, words []string) []string {
	folders := []string{dir}
	last := dir
	for i := 1; i < len(words); i++ {
		if slices.Contains(entering, words[i-1]) && !path.IsAbs(words[i]) {
			last = path.Join(last, words[i])
			folders = schemas.Union(folders, path.Join(dir, words[i]), last)
		}
	}
	return folders
}

// maxWritten keeps an observation small. A file past it counts as the run left it.
const maxWritten = 200

// Written picks, among the files that were touched during a run, those that are the command's own products: it
// created them, now or in an earlier run. Any other may be a source, and so counts as the run left it.
func Written(touched []string, existed func(string) bool, earlier []schemas.Observation) []string {
	written := slices.DeleteFunc(slices.Clone(touched), func(file string) bool {
		return existed(file) && !slices.ContainsFunc(earlier, func(run schemas.Observation) bool { return slices.Contains(run.Written, file) })
	})
	return written[:min(len(written), maxWritten)]
}

// toolFolders hold what tools fetch or build. Under a folder that a task writes, they are not its own files.
var toolFolders = strings.Fields(`node_modules __pycache__ .venv venv .tox .pytest_cache .mypy_cache .ruff_cache
	.cache .gradle .next .turbo .terraform .idea .DS_Store target dist build obj coverage`)

// TaskFiles selects the files that tasks write, for a case with no inputs. Those that are not among its inputs
// already are the ones that git ignores. It is empty for a case with inputs.
func TaskFiles(c schemas.Case, tasks []*schemas.Task) schemas.Selection {
	if c.Declared() || c.Open {
		return schemas.Selection{}
	}
	var paths []string
	for _, t := range tasks {
		paths = schemas.Union(paths, t.WritePaths()...)
	}
	selection := schemas.Selection{From: schemas.FromFilesystem, Include: paths, Exclude: c.Excluded()}
	for _, folder := range toolFolders {
		spelt := slices.ContainsFunc(paths, func(file string) bool { return slices.Contains(strings.Split(file, "/"), folder) })
		if !spelt {
			selection.Exclude = append(selection.Exclude, "**/"+folder)
		}
	}
	return selection
}
