package discover

import (
	"cmp"
	"fmt"
	"path"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v4"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file reads the runners whose tasks are tables of YAML or TOML.

func (f *folder) decodeTOML(name string, into any) {
	_ = toml.Unmarshal([]byte(f.text(name)), into) // A broken file has no tasks.
}

// decodeOwnOrPyproject reads a tool's own file into its table or, if there is none, all of pyproject.toml. It gives the file's name.
func (f *folder) decodeOwnOrPyproject(own string, table, pyproject any) string {
	if f.has(own) {
		f.decodeTOML(own, table)
		return own
	}
	f.decodeTOML("pyproject.toml", pyproject)
	return "pyproject.toml"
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
		found := script{body: body, source: f.place(name, task+":")}
		if table, ok := definition.(map[string]any); ok && table["internal"] == true {
			found.source = ""
		}
		scripts[prefix+task] = found
		f.outputs["task "+prefix+task] = outputsOf(definition)
	}
	return file.Includes
}

// miseDepends matches the comment in which a task that is a file names those that it needs.
var miseDepends = lazy.Regexp(`(?m)^# ?\[?MISE\]? depends\w* ?=.*`)

// miseSetting matches the comments in which such a task has its other settings, as TOML.
var miseSetting = lazy.Regexp(`(?m)^# ?\[?MISE\]? (.*)`)

func miseHeader(text string) map[string]any {
	settings := map[string]any{}
	for _, row := range miseSetting().FindAllStringSubmatch(text, -1) {
		_ = toml.Unmarshal([]byte(row[1]), &settings) // A broken line sets nothing.
	}
	return settings
}

// describedOutput matches a description that names the one file which a task makes.
var describedOutput = lazy.Regexp(`(?i)^generates? ([\w./-]+\.\w+)( from [^,;]*)?$`)

// outputsOf gives the files that a task of Task or mise says it writes.
func outputsOf(definition any) []string {
	table, _ := definition.(map[string]any)
	if table["dir"] != nil {
		return nil // They are relative to a folder that may be a template.
	}
	outputs := texts([]any{table["outputs"], table["generates"]})
	for _, description := range texts([]any{table["description"], table["desc"]}) {
		match := describedOutput().FindStringSubmatch(description)
		if match != nil && !strings.Contains(description, " and ") {
			outputs = append(outputs, match[1])
		}
	}
	return outputs
}

func readMise(f *folder) map[string]script {
	name := f.first("mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml", "mise/config.toml", ".mise/config.toml")
	var file struct{ Tasks map[string]any }
	f.decodeTOML(name, &file)
	scripts := map[string]script{}
	for task, definition := range file.Tasks {
		f.outputs["mise "+task] = outputsOf(definition)
		table, _ := definition.(map[string]any)
		body := withoutUnaskedFlag(taskBody("mise run", definition), fmt.Sprint(table["usage"]))
		scripts[task] = script{body: body, source: f.place(name, "[tasks."+task+"]", `[tasks."`+task+`"]`, task+" =")}
	}
	for _, dir := range []string{"mise-tasks", ".mise-tasks", ".mise/tasks", "mise/tasks", ".config/mise/tasks"} {
		if !f.has(dir) {
			continue
		}
		for _, file := range f.glob(dir + "/**") {
			task := strings.TrimSuffix(strings.TrimSuffix(strings.TrimPrefix(file, dir+"/"), ".sh"), "/_default")
			if text := f.text(file); text != "" {
				task = strings.ReplaceAll(task, "/", ":")
				f.outputs["mise "+task] = outputsOf(miseHeader(text))
				text = miseDepends().ReplaceAllStringFunc(text, func(row string) string {
					return "mise run " + strings.NewReplacer("[", " ", "]", " ", ",", " ").Replace(row[strings.Index(row, "=")+1:])
				})
				scripts[task] = script{body: withoutUnaskedFlag(text, text), source: f.path(file)}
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
	f.decodeTOML("pyproject.toml", &file)
	scripts := map[string]script{}
	for task, definition := range file.Tool.Poe.Tasks {
		if sequence, ok := definition.([]any); ok {
			definition = map[string]any{"sequence": sequence}
		}
		scripts[task] = script{body: taskBody("poe", definition), source: f.place("pyproject.toml", "[tool.poe.tasks."+task+"]", task+" =")}
	}
	return scripts
}

func readPDM(f *folder) map[string]script {
	var file struct {
		Tool struct {
			PDM struct{ Scripts map[string]any }
		}
	}
	f.decodeTOML("pyproject.toml", &file)
	scripts := map[string]script{}
	for name, definition := range file.Tool.PDM.Scripts {
		all := []any{file.Tool.PDM.Scripts["pre_"+name], definition, file.Tool.PDM.Scripts["post_"+name]}
		scripts[name] = script{body: taskBody("pdm run", all), source: f.place("pyproject.toml", "[tool.pdm.scripts."+name+"]", name+" =")}
	}
	return scripts
}

// readHatch names a script ENVIRONMENT:SCRIPT, except in the default environment. A command may start with another's name.
func readHatch(f *folder) map[string]script {
	type settings struct {
		Envs map[string]struct{ Scripts map[string]any }
	}
	var pyproject struct{ Tool struct{ Hatch settings } }
	name := f.decodeOwnOrPyproject("hatch.toml", &pyproject.Tool.Hatch, &pyproject)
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
			scripts[prefix+short] = script{body: strings.Join(rows, "\n"), source: f.place(name, short+" =")}
		}
	}
	return scripts
}

// taskBody gives the commands of a task of Task, mise, pixi, Deno, PDM or Poe, each of which allows a text, a list or a table.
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
		for _, key := range []string{"deps", "depends", "depends-on", "dependencies", "sequence", "composite", "task", "tasks", "ref", "depends_post"} {
			for _, name := range texts(value[key]) {
				rows = append(rows, call+" "+name)
			}
		}
		if dir, ok := value["dir"].(string); ok {
			rows = append(rows, "cd "+dir)
		}
		for _, key := range []string{"cmds", "cmd", "command", "run", "shell", "file"} {
			if body := taskBody(call, value[key]); body != "" && value["ignore_error"] == true {
				rows = append(rows, body+" || true")
			} else {
				rows = append(rows, body)
			}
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
		return texts(cmp.Or(value["task"], value["ref"], value["target"]))
	case []any:
		for _, entry := range value {
			all = append(all, texts(entry)...)
		}
	}
	return all
}
