package merge

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Worktrees is what choosing among the versions of a task needs.
type Worktrees interface {
	Task(id string) (*schemas.Task, *schemas.Problem)
	SiblingVersions(id string) []schemas.SiblingTask
	// CommonTask gives a version from which both this worktree's and a sibling's descend, or nil.
	CommonTask(schemas.SiblingTask) *schemas.Task
}

// SameWork reports whether two versions of a task differ in nothing but their revision.
func SameWork(a, b *schemas.Task) bool {
	other := *b
	other.Revision = a.Revision
	return a.RecordDigest() == other.RecordDigest()
}

// Source gives the version of a task to adopt. From names a sibling or its branch; it may be empty where the siblings agree.
func Source(r Worktrees, id, from string) (source schemas.SiblingTask, err error) {
	versions := r.SiblingVersions(id)
	var names []string
	for _, version := range versions {
		names = append(names, version.Worktree)
	}
	if len(versions) == 0 {
		return source, schemas.BadInput("id", fmt.Sprintf("no other worktree has a readable task %q", id),
			"name one that `cairn brief` lists; for a removed worktree use `cairn restore`")
	}
	choose := "pass --from with one of " + plain.Some(names, 8)
	if from != "" {
		at := slices.IndexFunc(versions, func(v schemas.SiblingTask) bool { return v.Branch == from })
		at = max(at, slices.Index(names, from))
		if at < 0 {
			return source, schemas.BadInput("--from", fmt.Sprintf("no worktree or branch %q has this task", from), choose)
		}
		return versions[at], nil
	}
	// A sibling that merely checked the task out, or whose version came from here, has nothing to give.
	source = versions[0]
	own, _ := r.Task(id)
	versions = slices.DeleteFunc(versions, func(v schemas.SiblingTask) bool {
		base := r.CommonTask(v)
		return own != nil && (SameWork(v.Task, own) || base != nil && SameWork(v.Task, base))
	})
	if len(versions) == 0 {
		return source, nil
	}
	if slices.ContainsFunc(versions, func(v schemas.SiblingTask) bool { return !SameWork(v.Task, versions[0].Task) }) {
		return source, schemas.BadInput("--from", "several worktrees have their own version of this task", choose)
	}
	return versions[0], nil
}
