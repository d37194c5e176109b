package gate

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
)

func (v *Verdict) writes() bool {
	return v.Request.Intent == schemas.Implement || v.Request.Intent == schemas.Complete
}

func declaredScope(v *Verdict) {
	switch {
	case v.writes() && len(v.Task.WritePaths()) == 0:
		v.hold(schemas.Discovering, "scope-empty", "the task names no file to change", "find the files, and checkpoint them as writeTargets")
	case len(v.Task.ScopePaths()) == 0:
		v.hold(schemas.Discovering, "scope-empty", "the task names no path", "find where to look, and checkpoint it as readPaths")
	}
}

func declaredRequirements(v *Verdict) {
	if v.writes() && !slices.ContainsFunc(task.Requirements(v.Task), func(requirement schemas.Requirement) bool { return requirement.Covers(schemas.Implement) }) {
		v.hold(schemas.NeedsEvidence, "requirement-missing", "the task has no requirement to implement", "checkpoint what the user asked for as origin, or as requirements")
	}
}

// touched reports whether the task says that it changed, created or deleted this path.
func (v *Verdict) touched(path string) bool {
	return slices.ContainsFunc(v.Task.Files, func(file string) bool {
		return file == path || strings.HasPrefix(file, path+"/") || strings.HasPrefix(path, file+"/")
	})
}

// writeTargets compares each plan with the disk. When finishing, a planned
// creation or deletion that has come about since it was declared is the task's own.
func writeTargets(v *Verdict) {
	if !v.writes() {
		return
	}
	const own = "if this task did that, checkpoint the path in files; else change the target's operation or path"
	finishing := v.Request.Intent == schemas.Complete
	for _, target := range v.Task.WriteTargets {
		path := target.Path
		state := v.r.File(target.Path)
		switch create, remove := target.Operation == schemas.Create, target.Operation == schemas.Delete; {
		case state.Denied != "" || glob.HasWildcard(path):
		case finishing && create && !state.Exists:
			v.hold(schemas.NeedsEvidence, "output-missing", path+" was planned, and does not exist", "create it, or take it out with checkpoint's `remove`", path)
		case finishing && remove && state.Exists:
			v.hold(schemas.NeedsEvidence, "not-deleted", path+" was to be deleted, and still exists", "delete it, or take it out with checkpoint's `remove`", path)
		case v.touched(path), finishing && (create && !target.Existed || remove && target.Existed):
		case create && state.Exists:
			v.hold(schemas.NeedsEvidence, "target-exists", path+" is to be created, but exists already", own, path)
		case !create && !state.Exists:
			v.hold(schemas.NeedsEvidence, "target-missing", path+" is to be changed or deleted, but does not exist", own, path)
		}
	}
}
