package task

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// originID is the id of the requirement that a task's origin stands for.
const originID = "origin"

// Requirements gives what the work must satisfy. While the task lists nothing to implement, that is the user's request.
// The record does not hold a copy of it, which would outlive a correction or a removal.
func Requirements(t *schemas.Task) []schemas.Requirement {
	if !RestsOnOrigin(t) {
		return t.Requirements
	}
	return append(slices.Clip(t.Requirements), schemas.Requirement{ID: originID, Text: t.Origin})
}

// RestsOnOrigin reports whether the task's origin is its requirement.
func RestsOnOrigin(t *schemas.Task) bool {
	return t.Origin != "" && !slices.ContainsFunc(t.Requirements, func(requirement schemas.Requirement) bool {
		return requirement.ID == originID || requirement.Covers(schemas.Implement)
	})
}
