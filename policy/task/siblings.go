package task

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cairn/cairn/schemas"
)

// Siblings is what finding the work of other worktrees needs.
type Siblings interface {
	Task(id string) (*schemas.Task, *schemas.Problem)
	SiblingTasks() []schemas.SiblingTask
}

// InSiblings gives the active tasks that other worktrees have and this one
// lacks, or has in a version that is behind. Each comes once, in order of id.
func InSiblings(r Siblings) []schemas.SiblingTask {
	latest := map[string]schemas.SiblingTask{}
	for _, version := range r.SiblingTasks() {
		if known := latest[version.Task.ID].Task; known == nil || ahead(version.Task, known) {
			latest[version.Task.ID] = version
		}
	}
	var tasks []schemas.SiblingTask
	for _, id := range slices.Sorted(maps.Keys(latest)) {
		version := latest[id]
		if !version.Task.IsActive() {
			continue
		}
		if own, problem := r.Task(id); problem == nil && (own == nil || ahead(version.Task, own)) {
			version.AlsoHere = own != nil
			tasks = append(tasks, version)
		}
	}
	return tasks
}

// ahead reports whether a version says more than another of where the task stands. Of two
// active ones that went their own ways, the one with further write targets matters to others.
func ahead(version, other *schemas.Task) bool {
	if version.IsActive() && other.IsActive() {
		more := writesMore(version, other)
		if more || writesMore(other, version) {
			return more
		}
	}
	return cmp.Or(cmp.Compare(version.Revision, other.Revision), version.UpdatedAt.Compare(other.UpdatedAt)) > 0
}

func writesMore(version, other *schemas.Task) bool {
	known := other.WritePaths()
	return slices.ContainsFunc(version.WritePaths(), func(path string) bool {
		_, found := slices.BinarySearch(known, path)
		return !found
	})
}
