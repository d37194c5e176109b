package status

import "github.com/cairn/cairn/schemas"

// OfActiveTasks lists the statuses that Line can give an active task.
func OfActiveTasks() []string {
	return []string{
		string(schemas.InProgress), string(schemas.Blocked), string(schemas.NeedsGovernance), string(schemas.Awaiting),
		string(schemas.NeedsEvidence), string(schemas.NeedsDecision), schemas.ClosedElsewhere,
	}
}
