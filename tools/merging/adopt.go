package merging

import (
	"context"

	"github.com/cairn/cairn/policy/merge"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Adopt brings a sibling worktree's task into this one, merged with any version that is
// here. From names the sibling or its branch; it may be empty where the siblings agree.
func Adopt(ctx context.Context, project *store.Project, agent, name, from string) (schemas.AdoptResult, error) {
	s := project.Snapshot()
	id := schemas.KindTask.IDOf(name, func(id string) bool { return len(s.Team.SiblingVersions(id)) > 0 })
	source, err := merge.Source(s.Facts(), id, from)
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
			if merge.SameWork(adopted, own) {
				result.Status, result.Revision = schemas.NoChange, own.Revision
				return nil
			}
			result.Notices = remarks(base, own, source.Task, adopted)
		}
		err := tx.SaveTask(adopted)
		result.Revision = adopted.Revision
		result.Notices = append(result.Notices, tx.Notices...)
		return err
	})
	for _, claim := range project.Snapshot().Team.Claims(agent) {
		if claim.TaskID == id {
			result.Claim = &claim
		}
	}
	return result, err
}
