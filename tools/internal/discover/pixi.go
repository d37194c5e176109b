package discover

import (
	"maps"
	"slices"
)

// pixiSettings are those of pixi.toml, or of its table in pyproject.toml.
type pixiSettings struct {
	Tasks        map[string]any
	Feature      map[string]struct{ Tasks map[string]any }
	Environments map[string]any // a list of features, or a table that has one
}

func (f *folder) pixi() (settings pixiSettings, file string) {
	var pyproject struct{ Tool struct{ Pixi pixiSettings } }
	file = f.decodeOwnOrPyproject("pixi.toml", &pyproject.Tool.Pixi, &pyproject)
	return pyproject.Tool.Pixi, file
}

// readPixi joins the bodies of a task that several features define.
func readPixi(f *folder) map[string]script {
	settings, file := f.pixi()
	scripts := map[string]script{}
	add := func(tasks map[string]any) {
		for task, definition := range tasks {
			scripts[task] = script{body: scripts[task].body + newShell + taskBody("pixi run", definition), source: f.place(file, "tasks."+task+"]", task+" =")}
		}
	}
	add(settings.Tasks)
	for _, name := range slices.Sorted(maps.Keys(settings.Feature)) {
		add(settings.Feature[name].Tasks)
	}
	return scripts
}

// pixiInvocation names an environment for a feature's task, since pixi asks which one if several have it.
func (f *folder) pixiInvocation(task string) []string {
	settings, _ := f.pixi()
	for _, environment := range slices.Sorted(maps.Keys(settings.Environments)) {
		features := settings.Environments[environment]
		if table, isTable := features.(map[string]any); isTable {
			features = table["features"]
		}
		defines := func(feature string) bool { return settings.Feature[feature].Tasks[task] != nil }
		if settings.Tasks[task] == nil && slices.ContainsFunc(texts(features), defines) {
			return []string{"pixi", "run", "-e", environment, task}
		}
	}
	return []string{"pixi", "run", task}
}
