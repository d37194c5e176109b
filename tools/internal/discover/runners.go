package discover

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// runner is a program that runs a project's named scripts.
type runner struct {
	programs  []string
	ecosystem string // of its scripts, if it serves only one
	read      func(*folder) map[string]script
}

// script is a target, a recipe or a task. Except in Make, its body names the scripts that it depends on as calls.
type script struct {
	body   string
	needs  []string // the prerequisites of a target of Make, which a caller can skip
	source string   // empty if only other scripts can call it
}

var (
	packageScripts = &runner{[]string{"npm", "pnpm", "yarn", "bun"}, javascript, readPackageScripts}
	denoTasks      = &runner{[]string{"deno"}, javascript, readDenoTasks}
	makeTargets    = &runner{[]string{"make", "gmake"}, "", readMakefile}
	rakeTasks      = &runner{[]string{"rake"}, ruby, readRakefile}
	// runners has those for any language first, since they tend to wrap the others.
	runners = []*runner{
		makeTargets,
		{[]string{"just"}, "", readJustfile},
		{[]string{"task"}, "", readTaskfile},
		{[]string{"mise"}, "", readMise},
		{[]string{"pixi"}, "", readPixi},
		{[]string{"poe"}, python, readPoe},
		{[]string{"pdm"}, python, readPDM},
		{[]string{"hatch"}, python, readHatch},
		{[]string{"composer"}, php, readComposer},
		rakeTasks,
		denoTasks,
		packageScripts,
	}
)

func (f *folder) scriptsOf(r *runner) map[string]script {
	scripts, known := f.scripts[r]
	if !known {
		scripts = r.read(f)
		f.scripts[r] = scripts
	}
	return scripts
}

// invocation is the command line that runs a script.
func (f *folder) invocation(r *runner, name string) []string {
	switch program := r.programs[0]; program {
	case "npm":
		return []string{f.packageManager(), "run", name}
	case "mise", "composer", "pdm", "hatch":
		return []string{program, "run", name}
	case "pixi":
		return f.pixiInvocation(name)
	case "deno":
		return []string{program, "task", name}
	case "rake":
		if f.has("Gemfile") {
			return []string{"bundle", "exec", program, name}
		}
		return []string{program, name}
	case "poe":
		return append(f.pythonPrefix(), program, name)
	default:
		return []string{program, name}
	}
}

type packageFile struct {
	Name            string
	PackageManager  string
	Workspaces      json.RawMessage
	Main, Exports   json.RawMessage
	Dependencies    map[string]string
	DevDependencies map[string]string
	Scripts         map[string]any
	Wireit          map[string]any
	Config          map[string]any
}

func (f *folder) manifest(name string) (file packageFile) {
	_ = json.Unmarshal([]byte(f.text(name)), &file) // A field of an odd type stays empty, and so does all of a broken file.
	return file
}

func readPackageScripts(f *folder) map[string]script {
	file := f.packageJSON()
	defined := file.Scripts
	scripts := map[string]script{}
	for name, body := range defined {
		if body == "wireit" {
			body = taskBody("npm run", file.Wireit[name])
		}
		text := strings.Join(texts([]any{defined["pre"+name], body, defined["post"+name]}), "\n")
		if text != "" && !strings.Contains(text, "no test specified") {
			scripts[name] = script{body: text, source: f.path("package.json") + "#/scripts/" + name}
		}
	}
	return scripts
}

// packageManager is the one that the nearest package.json or lock file asks for.
func (f *folder) packageManager() string {
	named, _, _ := strings.Cut(f.packageJSON().PackageManager, "@")
	switch {
	case slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, named):
		return named
	case f.has("pnpm-lock.yaml", "pnpm-workspace.yaml"):
		return "pnpm"
	case f.has("bun.lock", "bun.lockb"): // Bun can also write a yarn.lock.
		return "bun"
	case f.has("yarn.lock"):
		return "yarn"
	case f.has("package-lock.json") || f.dir == ".":
		return "npm"
	}
	return f.folder(f.path("..")).packageManager()
}

// launcher runs a program that the packages have installed.
func (f *folder) launcher() []string {
	return map[string][]string{"npm": {"npx", "--no-install"}, "pnpm": {"pnpm", "exec"}, "yarn": {"yarn", "run"}, "bun": {"bun", "run"}}[f.packageManager()]
}

func readDenoTasks(f *folder) map[string]script {
	name := f.first("deno.json", "deno.jsonc")
	var file struct{ Tasks map[string]any }
	text, _ := hujson.Standardize([]byte(f.text(name)))
	_ = json.Unmarshal(text, &file) // A broken file has no tasks.
	scripts := map[string]script{}
	for task, definition := range file.Tasks {
		scripts[task] = script{body: taskBody("deno task", definition), source: f.place(name, `"`+task+`"`)}
	}
	return scripts
}

func readComposer(f *folder) map[string]script {
	scripts := map[string]script{}
	defined := f.manifest("composer.json").Scripts
	for name, body := range defined {
		var lines []string
		for _, line := range texts(body) {
			lines = append(lines, withArguments(line, defined))
		}
		text := strings.NewReplacer("\n@php ", "\nphp ", "\n@composer ", "\ncomposer ", "\n@", "\ncomposer run ").Replace("\n" + strings.Join(lines, "\n"))
		scripts[name] = script{body: text, source: f.path("composer.json") + "#/scripts/" + name}
	}
	return scripts
}

// withArguments turns a line such as "@fix --dry-run" into the command that Composer makes of it, if that script is one command.
func withArguments(line string, defined map[string]any) string {
	first, flags, _ := strings.Cut(line, " ")
	name, isCall := strings.CutPrefix(first, "@")
	called := texts(defined[name])
	if !isCall || !strings.HasPrefix(flags, "-") || len(called) != 1 || strings.Contains(called[0], "additional_args") {
		return line
	}
	return called[0] + " " + flags
}
