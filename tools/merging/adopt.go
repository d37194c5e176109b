package merging

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/merge"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
)

// Adopt brings a sibling worktree's task into this one, merged with any version that is
// here. From names the sibling or its branch; it may be empty where the siblings agree.
func Adopt(ctx context.Context, project *store.Project, agent, id, from string) (schemas.AdoptResult, error) {
	source, err := sourceOf(project.Snapshot(), id, from)
	if err != nil {
		return schemas.AdoptResult{}, err
	}
	result := schemas.AdoptResult{Status: schemas.Saved, TaskID: id, Worktree: source.Worktree, Branch: source.Branch}
	err = project.Write(ctx, func(tx *store.Tx) error {
		own, problem := tx.Task(id)
		if problem != nil {
			return problem
		}
		adopted := task.Clone(source.Task)
		if own != nil {
			base := tx.Team.CommonTask(source)
			if adopted, err = merge.Tasks(base, own, source.Task); err != nil {
				return err
			}
			if sameWork(adopted, own) {
				result.Status, result.Revision = schemas.NoChange, own.Revision
				return nil
			}
			result.Notices = remarks(base, own, source.Task, adopted)
		}
		err := tx.SaveTask(adopted)
		result.Revision, result.Notices = adopted.Revision, append(result.Notices, tx.Notices...)
		return err
	})
	for _, claim := range project.Snapshot().Team.Claims(agent) {
		if claim.TaskID == id {
			result.Claim = &claim
		}
	}
	return result, err
}

func sameWork(a, b *schemas.Task) bool {
	other := *b
	other.Revision = a.Revision
	return a.RecordDigest() == other.RecordDigest()
}

func sourceOf(s *store.Snapshot, id, from string) (source schemas.SiblingTask, err error) {
	versions := s.Team.SiblingVersions(id)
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
		if at = max(at, slices.Index(names, from)); at < 0 {
			return source, schemas.BadInput("--from", fmt.Sprintf("no worktree or branch %q has this task", from), choose)
		}
		return versions[at], nil
	}
	// A sibling that merely checked the task out, or whose version came from here, has nothing to give.
	source = versions[0]
	own, _ := s.Task(id)
	versions = slices.DeleteFunc(versions, func(v schemas.SiblingTask) bool {
		base := s.Team.CommonTask(v)
		return own != nil && (sameWork(v.Task, own) || base != nil && sameWork(v.Task, base))
	})
	if len(versions) == 0 {
		return source, nil
	}
	if slices.ContainsFunc(versions, func(v schemas.SiblingTask) bool { return !sameWork(v.Task, versions[0].Task) }) {
		return source, schemas.BadInput("--from", "several worktrees have their own version of this task", choose)
	}
	return versions[0], nil
}
