package task

import "github.com/cairn/cairn/schemas"

// Begun reports whether work on a task has started, by its own word or by the files that changed since its base.
func Begun(t *schemas.Task, changed []string) bool {
	return len(t.Files)+len(t.Completed)+len(changed) > 0 || t.Progress != ""
}

// ClosedElsewhere gives the later version in which another worktree finished or cancelled a task, or nil.
func ClosedElsewhere(versions []schemas.SiblingTask, t *schemas.Task) *schemas.SiblingTask {
	for _, version := range versions {
		if version.Task.IsClosed() && version.Task.Revision > t.Revision {
			return &version
		}
	}
	return nil
}
