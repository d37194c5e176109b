package task

import (
	"cmp"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/schemas"
)

// LifecycleFor gives the lifecycle that a checkpoint asks for: one that means to work on a planned task starts it.
func LifecycleFor(t *schemas.Task, in schemas.CheckpointInput) schemas.Lifecycle {
	if in.Lifecycle == "" && in.Intent != "" && t.Lifecycle == schemas.Planned {
		return schemas.Active
	}
	return in.Lifecycle
}

// Start makes a planned task active. What was committed before it first started is none of its changes.
func Start(r Reader, t *schemas.Task) {
	t.Lifecycle = schemas.Active
	t.BaseCommit = cmp.Or(t.BaseCommit, r.Git().Commit)
	t.Rules = contract.Pins(r, t)
}
