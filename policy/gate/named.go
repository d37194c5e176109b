package gate

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

// namedDocuments holds the start of work that rests on a document which only its prose names, and which is not there.
func namedDocuments(v *Verdict) {
	if v.Request.Intent != schemas.Implement {
		return
	}
	for _, path := range task.NamedDocuments(v.r, v.Task) {
		if v.r.File(path).Exists || task.HasSkipped(v.Task, path) {
			continue
		}
		if stated := task.EvidenceByID(v.Task, path); stated != nil && stated.Text != "" {
			continue
		}
		skips := slices.Concat(v.Request.Skipped, v.r.UnsavedSkips(v.Task))
		if !slices.ContainsFunc(skips, func(skipped schemas.Skipped) bool { return skipped.Path == path }) {
			v.hold(schemas.NeedsEvidence, "read-missing", fmt.Sprintf("the request or a requirement names %s, which does not exist", path),
				"ask the user for it. "+inUsersWords(path)+". If the task creates it, put it in writeTargets; if the work does not rest on it, name it in handoff's `skipped`", path)
		}
	}
}
