package discover

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

func (f *finder) addsEcosystem(dir string) bool {
	atRoot := f.folder(".").ecosystems()
	return slices.ContainsFunc(f.folder(dir).ecosystems(), func(name string) bool { return !slices.Contains(atRoot, name) })
}

func (f *finder) proposeLinters(here *folder) {
	var run []command
	for _, test := range f.tests {
		run = append(run, test.steps...)
	}
	for _, c := range here.lintScripts() {
		steps := f.expand(c.command)
		adds := slices.ContainsFunc(steps, func(step command) bool {
			return !f.runsScript(step) && !slices.ContainsFunc(run, step.equals)
		})
		if adds && !slices.ContainsFunc(steps, f.mayWrite) && !f.cannotFail(steps, command.lints) {
			run = append(run, steps...)
			f.add(c, here.dir)
		}
	}
	for _, c := range here.defaultLinters() {
		tool := c.id[strings.Index(c.id, "-")+1:] // vet, clippy, ruff or mypy
		if !slices.ContainsFunc(run, func(step command) bool { return step.has(tool) && under(here.dir, step.dir) }) {
			f.add(f.asNamed(c, tool), here.dir)
		}
	}
}

// asNamed gives a linter with the project's own options, which often decide whether it can pass or fail.
func (f *finder) asNamed(c candidate, tool string) candidate {
	here := f.folder(c.dir)
	for _, one := range here.linterCalls(tool) {
		options := one.words[slices.Index(one.words, tool)+1:]
		paths := slices.DeleteFunc(slices.Clone(options), func(word string) bool { return word != "." && !f.s.Files.File(here.path(word)).Exists })
		hasFolder := slices.ContainsFunc(paths, func(word string) bool { return word == "." || f.s.Files.File(here.path(word)).Dir })
		switch {
		case tool == "ruff" && one.has("check") && hasFolder && one.option("--config", "--exclude") == "":
			c.words = slices.Concat(c.words[:len(c.words)-1], paths)
			return c
		case f.mayWrite(one):
		case tool == "clippy" && slices.Contains(options, "--") && !one.narrowed() && !one.has("--target", "--manifest-path"),
			tool == "mypy" && (hasFolder || one.has("-p", "--package")):
			c.words = append(c.words[:slices.Index(c.words, tool)+1], options...)
			return c
		}
	}
	return c
}

// linterCalls gives the calls of a linter in the folder: those that its guides, its CI and its scripts for linting make.
func (f *folder) linterCalls(tool string) (all []command) {
	commands := f.namedCommands()
	for _, script := range f.lintScripts() {
		commands = append(commands, script.command)
	}
	for _, c := range commands {
		for _, step := range f.expand(c) {
			if step.dir == f.dir && step.has(tool) && slices.Contains([]string{tool, "cargo", "uv", "poetry", "pdm", "python"}, step.words[0]) && !strings.ContainsAny(step.line(), "${") {
				all = append(all, step)
			}
		}
	}
	return all
}

// mayWrite is true of every step that is not known to only read. Linters often mend what they find, and few checks are better than such a one.
func (f *finder) mayWrite(step command) bool {
	if f.rewrites(step) {
		return true
	}
	for _, called := range f.callsOf(step) {
		// These run nothing but their scripts, while a package manager also runs programs.
		if called.runner == makeTargets || called.runner.programs[0] == "just" && len(called.arguments) == 0 {
			return false
		}
		if f.isDefined(called) {
			return false
		}
	}
	return !step.onlyReads() && f.shellScript(step) == ""
}

// lintScripts gives the folder's scripts that verify something other than tests.
func (f *folder) lintScripts() []candidate {
	var all []candidate
	for _, name := range linters {
		for _, r := range runners {
			if f.scriptsOf(r)[name].source != "" {
				all = append(all, f.scriptCandidate(r, name))
				if r.ecosystem == "" {
					break // It most likely calls the others.
				}
			}
		}
	}
	return all
}

// defaultLinters are the ecosystems' own, where the project has set them up.
func (f *folder) defaultLinters() []candidate {
	var all []candidate
	if strings.Contains(f.text("go.mod"), "module") {
		packages := f.workPackages()
		if packages == nil {
			packages = []string{"./..."}
		}
		all = append(all, f.check("go-vet", f.place("go.mod", "module"), append([]string{"go", "vet"}, packages...)...))
	}
	if words := f.cargo("clippy", "--all-targets"); words != nil && (f.has("clippy.toml", ".clippy.toml") || strings.Contains(f.text("Cargo.toml"), "lints.clippy]")) {
		all = append(all, f.check("cargo-clippy", f.place("Cargo.toml", "[workspace]", "[package]"), words...))
	}
	var file struct {
		Tool struct {
			Ruff *struct{}
			Mypy *struct{ Files, Packages any }
		}
	}
	const pyproject = "pyproject.toml"
	if f.text(pyproject) == "" || toml.Unmarshal([]byte(f.text(pyproject)), &file) != nil {
		return all
	}
	if (file.Tool.Ruff != nil || f.has("ruff.toml", ".ruff.toml")) && f.canRun("ruff") {
		all = append(all, f.check("ruff", f.place(pyproject, "[tool.ruff", "[project]"), append(f.pythonPrefix(), "ruff", "check", "--no-fix", ".")...))
	}
	if mypy := file.Tool.Mypy; mypy != nil && f.canRun("mypy") {
		words := append(f.pythonPrefix(), "mypy")
		if mypy.Files == nil && mypy.Packages == nil {
			words = append(words, ".")
		}
		all = append(all, f.check("mypy", f.place(pyproject, "[tool.mypy]"), words...))
	}
	return all
}
