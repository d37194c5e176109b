package discover

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// This file reads what Turborepo and Nx run before a task, and what the tasks say that they write.

type pipelineTask struct {
	DependsOn []any // a name, or in Nx a table that has one
	Outputs   []string
}

// pipelineFile is turbo.json, nx.json, project.json or package.json.
type pipelineFile struct {
	Tasks, Pipeline, TargetDefaults, Targets map[string]pipelineTask
	Nx                                       struct{ Targets map[string]pipelineTask }
}

// readPipeline joins all that the folder's files say of each task.
func (f *folder) readPipeline() map[string][]pipelineTask {
	all := map[string][]pipelineTask{}
	for _, name := range []string{"turbo.json", "turbo.jsonc", "nx.json", "project.json", "package.json"} {
		var file pipelineFile
		text, _ := hujson.Standardize([]byte(f.text(name)))
		_ = json.Unmarshal(text, &file) // A broken file has no tasks.
		for _, tasks := range []map[string]pipelineTask{file.Tasks, file.Pipeline, file.TargetDefaults, file.Targets, file.Nx.Targets} {
			for task, definition := range tasks {
				all[task] = append(all[task], definition)
			}
		}
	}
	return all
}

// pipelineNeeds gives the tasks that a call runs first. What one package's task needs counts for all, which errs to the safe side.
func (f *folder) pipelineNeeds(c *call) (needs []*call) {
	names := slices.Clone(c.arguments)
	for i := 0; i < len(names); i++ {
		for _, member := range f.components() {
			for _, task := range member.pipeline()[names[i]] {
				for _, need := range texts(task.DependsOn) {
					name := strings.TrimPrefix(need[strings.LastIndex(need, "#")+1:], "^")
					if !slices.Contains(names, name) {
						names = append(names, name)
						needs = append(needs, &call{runner: packageScripts, dir: c.dir, arguments: []string{name}, allMembers: !strings.HasPrefix(need, "//#")})
					}
				}
			}
		}
	}
	return needs
}

// outputsTracked reports whether a package's task names a file that git tracks as its output.
func (t *tree) outputsTracked(c *call) bool {
	if !c.allMembers || len(c.arguments) == 0 {
		return false
	}
	for _, member := range t.foldersOf(c) {
		for _, task := range member.pipeline()[c.arguments[0]] {
			for _, output := range task.Outputs {
				if t.isTrackedFile(path.Join(member.dir, strings.TrimPrefix(output, "{projectRoot}"))) {
					return true
				}
			}
		}
	}
	return false
}
