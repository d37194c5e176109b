package tools

import (
	"fmt"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// confirmWorktree refuses to judge finished work in a worktree that was only assumed, if the work seems to lie in another.
// A gate that finds no change here would ask for no check, and say ready. The task is nil for work that has none.
func (env Env) confirmWorktree(s *store.Snapshot, t *schemas.Task) error {
	// A server starts in the main checkout by default, but in a linked worktree only by someone's choice.
	if !env.worktreeAssumed || env.Project.IsLinked() || env.conversation().Worktree != "" {
		return nil
	}
	var roots []string
	var others []task.Worktree
	for _, worktree := range env.Project.Worktrees()[1:] {
		if there, err := store.Open(worktree.Work, policy.ForStore{}); err == nil {
			roots = append(roots, there.Root)
			others = append(others, there.Snapshot().Facts())
		}
	}
	if len(others) == 0 {
		return nil
	}
	at := task.WorkedElsewhere(s.Facts(), others, t)
	if at < 0 {
		return nil
	}
	there := fmt.Sprintf("pass project: %q", roots[at])
	if t != nil {
		if version, _ := others[at].Task(t.ID); version == nil {
			there = fmt.Sprintf("merge it here first, or call handoff with project: %q and no taskId, since the task's record is not there", roots[at])
		}
	}
	return schemas.BadInput("project", "none was given, and the work seems to lie in another worktree than "+env.Project.Root,
		fmt.Sprintf("if you worked there, %s; if you worked here, pass project: %q", there, env.Project.Root))
}
