package merge

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// mergeLifecycle keeps a task closed only if a side that closed it knew of all the merged work.
// It runs last, since it looks at the rest of the result.
func mergeLifecycle(merged, base, a, b *schemas.Task) {
	of := (*schemas.Task).LifecycleOrActive
	lifecycle := value(of(base), of(a), of(b), func(_, _ schemas.Lifecycle) schemas.Lifecycle { return schemas.Active })
	if lifecycle == schemas.Planned {
		merged.Lifecycle, merged.Completion = schemas.Planned, nil
		return
	}
	for _, side := range []*schemas.Task{b, a} {
		if side.IsClosed() && side.Lifecycle == lifecycle && covers(side, merged) {
			merged.Lifecycle, merged.Completion = side.Lifecycle, side.Completion
			return
		}
	}
	merged.Lifecycle, merged.Completion = schemas.Active, nil
	// A task that one side cancelled while the other added to its plan was started by nobody.
	if of(a) == schemas.Planned && of(b) == schemas.Cancelled || of(a) == schemas.Cancelled && of(b) == schemas.Planned {
		merged.Lifecycle = schemas.Planned
	}
	for _, side := range []*schemas.Task{a, b} {
		if !side.IsClosed() || side.Lifecycle == base.Lifecycle && same(side.Completion, base.Completion) {
			continue
		}
		reopened := schemas.Removal{Field: "lifecycle", ID: string(side.Lifecycle), Revision: merged.Revision,
			Text: "One branch " + string(side.Lifecycle) + " the task; the merge reopened it, because the other had gone on"}
		if side.Completion != nil && side.Completion.Waiver != "" {
			reopened.Text += ". Its waiver was: " + side.Completion.Waiver
		}
		if !slices.Contains(merged.Removed, reopened) {
			merged.Removed = append(merged.Removed, reopened)
		}
	}
}

// covers reports whether the merged task holds no work that this side lacks. Remarks, such as progress and risks, are not work.
func covers(side, merged *schemas.Task) bool {
	for path, digest := range merged.Seen {
		if seen, known := side.Seen[path]; known && seen != digest {
			return false
		}
	}
	return within(merged.Pending, side.Pending, schemas.Wording) &&
		within(merged.Completed, side.Completed, schemas.Wording) &&
		subset(merged.Files, side.Files) &&
		subset(merged.ReadPaths, side.ReadPaths) &&
		subset(merged.WriteTargets, side.WriteTargets) &&
		subset(merged.Requirements, side.Requirements) &&
		subset(merged.Evidence, side.Evidence) &&
		subset(merged.Decisions, side.Decisions) &&
		subset(merged.DependsOn, side.DependsOn) &&
		(merged.Awaiting == "" || merged.Awaiting == side.Awaiting) &&
		(merged.LastError == "" || merged.PastError || merged.LastError == side.LastError) &&
		(merged.Transfer == nil || same(merged.Transfer, side.Transfer))
}

func subset[T any](part, whole []T) bool {
	return within(part, whole, func(entry T) string { return schemas.Digest(entry) })
}

func within[T any](part, whole []T, key func(T) string) bool {
	known := byKey(whole, key)
	return !slices.ContainsFunc(part, func(entry T) bool {
		_, found := known[key(entry)]
		return !found
	})
}
