package discover

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/tailscale/hujson"
	"go.yaml.in/yaml/v4"
)

// runner is a program that runs a project's named scripts.
type runner struct {
	programs  []string
	ecosystem string // of its scripts, if it serves only one
	read      func(*folder) map[string]script
}

// script is a target, a recipe or a task. Its body names the scripts that it depends on as calls.
type script struct {
	body   string
	source string // empty if only other scripts can call it
}

var (
	packageScripts = &runner{[]string{"npm", "pnpm", "yarn", "bun"}, javascript, readPackageScripts}
	denoTasks      = &runner{[]string{"deno"}, javascript, readDenoTasks}
	rakeTasks      = &runner{[]string{"rake"}, ruby, readRakefile}
	// runners has those for any language first, since they tend to wrap the others.
	runners = []*runner{
		{[]string{"make"}, "", readMakefile},
		{[]string{"just"}, "", readJustfile},
		{[]string{"task"}, "", readTaskfile},
		{[]string{"mise"}, "", readMise},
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
	Name           string
	PackageManager string
	Workspaces     json.RawMessage
	Scripts        map[string]any
	Wireit         map[string]any
	Config         map[string]any
}

func (f *folder) manifest(name string) (file packageFile) {
	_ = json.Unmarshal([]byte(f.text(name)), &file) // A field of an odd type stays empty, and so does all of a broken file.
	return file
}

func readPackageScripts(f *folder) map[string]script {
	file := f.manifest("package.json")
	defined := file.Scripts
	scripts := map[string]script{}
	for name, body := range defined {
		if body == "wireit" {
			body = taskBody("npm run", file.Wireit[name])
		}
		text := strings.Join(texts([]any{defined["pre"+name], body, defined["post"+name]}), "\n")
		if text != "" && !strings.Contains(text, "no test specified") {
			scripts[name] = script{text, f.path("package.json") + "#/scripts/" + name}
		}
	}
	return scripts
}

// packageManager is the one that the nearest package.json or lock file asks for.
func (f *folder) packageManager() string {
	named, _, _ := strings.Cut(f.manifest("package.json").PackageManager, "@")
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
		scripts[task] = script{taskBody("deno task", definition), f.place(name, `"`+task+`"`)}
	}
	return scripts
}

func readComposer(f *folder) map[string]script {
	scripts := map[string]script{}
	for name, body := range f.manifest("composer.json").Scripts {
		text := strings.NewReplacer("\n@php ", "\nphp ", "\n@composer ", "\ncomposer ", "\n@", "\ncomposer run ").Replace("\n" + strings.Join(texts(body), "\n"))
		scripts[name] = script{text, f.path("composer.json") + "#/scripts/" + name}
	}
	return scripts
}

func readTaskfile(f *folder) map[string]script {
	scripts := map[string]script{}
	includes := f.addTasks(scripts, f.first("Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml", "Taskfile.dist.yml", "Taskfile.dist.yaml"), "")
	for namespace, included := range includes {
		if table, ok := included.(map[string]any); ok {
			included = table["taskfile"]
		}
		name := path.Clean(fmt.Sprint(included))
		f.addTasks(scripts, f.first(name+"/Taskfile.yml", name+"/Taskfile.yaml", name), namespace+":")
	}
	return scripts
}

// addTasks reads one Taskfile, and gives those that it includes.
func (f *folder) addTasks(scripts map[string]script, name, prefix string) map[string]any {
	var file struct {
		Tasks    map[string]any `yaml:"tasks"`
		Includes map[string]any `yaml:"includes"`
	}
	if yaml.Unmarshal([]byte(f.text(name)), &file) != nil {
		return nil
	}
	for task, definition := range file.Tasks {
		body := strings.ReplaceAll("\n"+taskBody("task", definition), "\ntask ", "\ntask "+prefix)
		found := script{body, f.place(name, task+":")}
		if table, ok := definition.(map[string]any); ok && table["internal"] == true {
			found.source = ""
		}
		scripts[prefix+task] = found
	}
	return file.Includes
}

// miseDepends matches the comment in which a task that is a file names those that it needs.
var miseDepends = regexp.MustCompile(`(?m)^# ?\[?MISE\]? depends\w* ?=.*`)

func readMise(f *folder) map[string]script {
	name := f.first("mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml", "mise/config.toml", ".mise/config.toml")
	var file struct{ Tasks map[string]any }
	_ = toml.Unmarshal([]byte(f.text(name)), &file) // A broken file has no tasks.
	scripts := map[string]script{}
	for task, definition := range file.Tasks {
		scripts[task] = script{taskBody("mise run", definition), f.place(name, "[tasks."+task+"]", `[tasks."`+task+`"]`, task+" =")}
	}
	for _, dir := range []string{"mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks", ".config/mise/tasks"} {
		if !f.has(dir) {
			continue
		}
		for _, file := range f.glob(dir + "/**") {
			task := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(file, dir+"/"), ".sh"), "/_default")
			if text := f.text(file); text != "" {
				text = miseDepends.ReplaceAllStringFunc(text, func(row string) string {
					return "mise run " + strings.NewReplacer("[", " ", "]", " ", ",", " ").Replace(row[strings.Index(row, "=")+1:])
				})
				scripts[strings.ReplaceAll(task, "/", ":")] = script{text, f.path(file)}
			}
		}
	}
	return scripts
}

func readPoe(f *folder) map[string]script {
	var file struct {
		Tool struct {
			Poe struct{ Tasks map[string]any }
		}
	}
	_ = toml.Unmarshal([]byte(f.text("pyproject.toml")), &file) // A broken file has no tasks.
	scripts := map[string]script{}
	for task, definition := range file.Tool.Poe.Tasks {
		if sequence, ok := definition.([]any); ok {
			definition = map[string]any{"sequence": sequence}
		}
		scripts[task] = script{taskBody("poe", definition), f.place("pyproject.toml", "[tool.poe.tasks."+task+"]", task+" =")}
	}
	return scripts
}

func readPDM(f *folder) map[string]script {
	var file struct {
		Tool struct {
			PDM struct{ Scripts map[string]any }
		}
	}
	_ = toml.Unmarshal([]byte(f.text("pyproject.toml")), &file) // A broken file has no scripts.
	scripts := map[string]script{}
	for name, definition := range file.Tool.PDM.Scripts {
		all := []any{file.Tool.PDM.Scripts["pre_"+name], definition, file.Tool.PDM.Scripts["post_"+name]}
		scripts[name] = script{taskBody("pdm run", all), f.place("pyproject.toml", "[tool.pdm.scripts."+name+"]", name+" =")}
	}
	return scripts
}

// readHatch names a script ENVIRONMENT:SCRIPT, except in the default environment. A command may start with another's name.
func readHatch(f *folder) map[string]script {
	type settings struct {
		Envs map[string]struct{ Scripts map[string]any }
	}
	var pyproject struct{ Tool struct{ Hatch settings } }
	name := cmp.Or(f.first("hatch.toml"), "pyproject.toml")
	var into any = &pyproject
	if name == "hatch.toml" {
		into = &pyproject.Tool.Hatch
	}
	_ = toml.Unmarshal([]byte(f.text(name)), into) // A broken file has no scripts.
	scripts := map[string]script{}
	for environment, defined := range pyproject.Tool.Hatch.Envs {
		prefix := strings.TrimPrefix(environment+":", "default:")
		for short, definition := range defined.Scripts {
			rows := texts(definition)
			for i, row := range rows {
				if first, _, _ := strings.Cut(row, " "); defined.Scripts[first] != nil && first != short {
					rows[i] = "hatch run " + prefix + row
				}
			}
			scripts[prefix+short] = script{strings.Join(rows, "\n"), f.place(name, short+" =")}
		}
	}
	return scripts
}

// taskBody gives the commands of a task of Task, mise, Deno, PDM or Poe, each of which allows a text, a list or a table.
func taskBody(call string, definition any) string {
	var rows []string
	switch value := definition.(type) {
	case string:
		return value
	case []any:
		for _, entry := range value {
			rows = append(rows, taskBody(call, entry))
		}
	case map[string]any:
		for _, key := range []string{"deps", "depends", "dependencies", "sequence", "composite", "task", "tasks", "ref", "depends_post"} {
			for _, name := range texts(value[key]) {
				rows = append(rows, call+" "+name)
			}
		}
		if dir, ok := value["dir"].(string); ok {
			rows = append(rows, "cd "+dir)
		}
		for _, key := range []string{"cmds", "cmd", "command", "run", "shell", "file"} {
			rows = append(rows, taskBody(call, value[key]))
		}
		if value["watch"] == true {
			rows = append(rows, call+" --watch")
		}
	}
	return strings.Join(rows, "\n")
}

// texts gives a text, or those of a list. An entry that is a table stands for the task that it names.
func texts(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case map[string]any:
		return texts(cmp.Or(value["task"], value["ref"]))
	case []any:
		for _, entry := range value {
			all = append(all, texts(entry)...)
		}
	}
	return all
}

var (
	makeVariable = regexp.MustCompile(`^(?:export +)?([\w.]+)\s*[:?+]*=\s*(.*)`)
	makeUse      = regexp.MustCompile(`\$[({]([\w.]+)[)}]`)
	// makePattern matches $(DIRS:%=test/%), which stands for the rule test/%.
	makePattern = regexp.MustCompile(`\$\(\w+:%=([^)]*)\)`)
	justImport  = regexp.MustCompile(`(?m)^import\?? +["'](.+)["']`)
	justRecipe  = regexp.MustCompile(`^@?([\w-]+)( [^:]*)?:([^=].*)?$`)
)

func readMakefile(f *folder) map[string]script {
	files := []string{f.first("GNUmakefile", "makefile", "Makefile")}
	scripts := map[string]script{}
	variables := map[string]string{"MAKE": "make"}
	for i := 0; i < len(files); i++ {
		rows := strings.Split(f.text(files[i]), "\n")
		for at := 0; at < len(rows); at++ {
			row, _, _ := strings.Cut(rows[at], "#")
			head, inline, _ := strings.Cut(makePattern.ReplaceAllString(row, "$1"), ";")
			targets, needs, isRule := strings.Cut(head, ":")
			words := strings.Fields(row)
			set := makeVariable.FindStringSubmatch(row)
			switch {
			case len(words) == 0 || row[0] == '\t':
			case set != nil:
				variables[set[1]] = strings.TrimSpace(variables[set[1]] + " " + set[2])
			case strings.TrimPrefix(words[0], "-") == "include":
				files = append(files, slices.DeleteFunc(words[1:], func(name string) bool { return slices.Contains(files, name) })...)
			case isRule && !strings.Contains(head, "="):
				first := at
				for ; strings.HasSuffix(rows[at], `\`) && at+1 < len(rows); at++ {
					needs += " " + rows[at+1]
				}
				recipe, last := indented(rows, at, "\t")
				for target := range strings.FieldsSeq(targets) {
					body := scripts[target].body + "\nmake " + strings.NewReplacer("|", "", `\`, "").Replace(needs) + "\n" + inline + "\n" + recipe
					scripts[target] = script{body, f.lines(files[i], first, last)}
				}
				at = last
			}
		}
	}
	for target, rule := range scripts {
		for range 3 { // A variable may use others.
			rule.body = makeUse.ReplaceAllStringFunc(rule.body, func(use string) string { return variables[use[2:len(use)-1]] })
		}
		// The variable that named the program may be set elsewhere.
		rule.body = strings.NewReplacer("\t -", "\t$PROGRAM -", "\t@ -", "\t$PROGRAM -").Replace(rule.body)
		scripts[target] = rule
	}
	return scripts
}

func readJustfile(f *folder) map[string]script {
	name := f.first("justfile", "Justfile", ".justfile")
	scripts := map[string]script{}
	for _, imported := range justImport.FindAllStringSubmatch(f.text(name), -1) {
		f.addRecipes(scripts, path.Clean(imported[1]))
	}
	f.addRecipes(scripts, name)
	return scripts
}

func (f *folder) addRecipes(scripts map[string]script, name string) {
	rows := strings.Split(f.text(name), "\n")
	for at, row := range rows {
		head := justRecipe.FindStringSubmatch(row)
		if head == nil {
			continue
		}
		recipe, last := indented(rows, at, " \t")
		found := script{fmt.Sprintf("just %s\n%s", strings.NewReplacer("&&", "", "(", "", ")", "").Replace(head[3]), recipe), f.lines(name, at, last)}
		if slices.ContainsFunc(strings.Fields(head[2]), func(parameter string) bool { return !strings.ContainsAny(parameter, `*="'`) }) {
			found.source = "" // It needs an argument.
		}
		scripts[head[1]] = found
	}
}

// indented gives the recipe that follows a row, and its last row. Each line of it starts in the same folder.
func indented(rows []string, at int, indents string) (recipe string, last int) {
	last = at
	for i := at + 1; i < len(rows); i++ {
		row := rows[i]
		switch {
		case row != "" && strings.ContainsAny(row[:1], indents) || strings.HasSuffix(rows[i-1], `\`):
			last = i
			recipe += row + "\n"
			if !strings.HasSuffix(row, `\`) {
				recipe += newShell
			}
		case row != "" && !slices.ContainsFunc([]string{"#", "ifeq", "ifneq", "ifdef", "ifndef", "else", "endif"}, func(start string) bool { return strings.HasPrefix(row, start) }):
			return recipe, last
		}
	}
	return recipe, last
}
