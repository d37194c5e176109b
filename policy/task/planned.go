package task

import (
	"cmp"

	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/schemas"
)

// Start makes a planned task active. What was committed before it first started is none of its changes.
func Start(r Reader, t *schemas.Task) {
	t.Lifecycle = schemas.Active
	t.BaseCommit = cmp.Or(t.BaseCommit, r.Git().Commit)
	t.Rules = contract.Pins(r, t)
}
