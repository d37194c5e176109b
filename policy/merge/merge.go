// Package merge joins two versions of one task, entry by entry.
//
// The order of the sides does not matter, and nothing that either side added is
// lost. Where the sides disagree, the result is the one that holds more gates.
package merge

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
)

// Tasks merges two descendants of base, which is nil when each side created the
// task. It changes none of them, and fails only for tasks of two
// projects, or where both sides changed one field that a person added.
func Tasks(base, ours, theirs *schemas.Task) (*schemas.Task, error) {
	if ours.ProjectID != "" && theirs.ProjectID != "" && ours.ProjectID != theirs.ProjectID {
		return nil, fmt.Errorf("the sides belong to two projects, %q and %q", min(ours.ProjectID, theirs.ProjectID), max(ours.ProjectID, theirs.ProjectID))
	}
	if base == nil {
		base = &schemas.Task{}
	}
	own, err := ownFields(base.Own, ours.Own, theirs.Own)
	if err != nil {
		return nil, err
	}
	merged := knownFields(base, ours, theirs)
	merged.Own = own
	return merged, nil
}

// ownFields merges what people added to the file. Cairn cannot know what such a field means, so it settles no disagreement.
func ownFields(base, ours, theirs map[schemas.OwnField]string) (map[schemas.OwnField]string, error) {
	merged := maps.Clone(ours)
	for _, field := range slices.Concat(slices.Collect(maps.Keys(base)), slices.Collect(maps.Keys(theirs))) {
		switch {
		case theirs[field] == base[field] || theirs[field] == ours[field]:
		case theirs[field] == "" && ours[field] == base[field]:
			delete(merged, field)
		case theirs[field] == "":
		case ours[field] != base[field] && ours[field] != "":
			return nil, fmt.Errorf("both sides changed %q, which is not a field of Cairn's", field.Name)
		case merged == nil:
			merged = map[schemas.OwnField]string{field: theirs[field]}
		default:
			merged[field] = theirs[field]
		}
	}
	return merged, nil
}

func knownFields(base, ours, theirs *schemas.Task) *schemas.Task {
	switch {
	case same(ours, theirs) || same(base, theirs):
		return new(*ours)
	case same(base, ours):
		return new(*theirs)
	}
	// From here on the sides have an order that does not depend on which was checked out.
	a, b := ours, theirs
	if cmp.Or(cmp.Compare(a.Revision, b.Revision), a.UpdatedAt.Compare(b.UpdatedAt), strings.Compare(a.RecordDigest(), b.RecordDigest())) > 0 {
		a, b = b, a
	}
	b = separate(base, a, b)

	merged := *b
	mergeHeader(&merged, base, a, b)
	mergeProgress(&merged, base, a, b)
	mergeTerms(&merged, base, a, b)
	mergeOwnership(&merged, base, a, b)
	mergeLifecycle(&merged, base, a, b)
	return &merged
}

func mergeHeader(merged, base, a, b *schemas.Task) {
	merged.SchemaVersion = max(a.SchemaVersion, b.SchemaVersion)
	merged.ProjectID = cmp.Or(a.ProjectID, b.ProjectID)
	merged.Revision = max(a.Revision, b.Revision) + 1
	merged.Title = value(base.Title, a.Title, b.Title, joinBy(" / "))
	merged.Origin = text(base.Origin, a.Origin, b.Origin)
	merged.Git = value(base.Git, a.Git, b.Git, second)
	if a.UpdatedAt.After(b.UpdatedAt) {
		merged.UpdatedAt = a.UpdatedAt
	}
	// The earlier base commit is kept, since the finishing gate then sees more of the changed files.
	older, younger := a, b
	if a.CreatedAt.IsZero() || !b.CreatedAt.IsZero() && b.CreatedAt.Before(a.CreatedAt) {
		older, younger = b, a
	}
	merged.CreatedAt = older.CreatedAt
	merged.BaseCommit = value(base.BaseCommit, older.BaseCommit, younger.BaseCommit, func(x, y string) string { return cmp.Or(x, y) })
	merged.AdoptedCommit = value(base.AdoptedCommit, older.AdoptedCommit, younger.AdoptedCommit, func(x, y string) string { return cmp.Or(x, y) })
}

func mergeProgress(merged, base, a, b *schemas.Task) {
	merged.NextAction = text(base.NextAction, a.NextAction, b.NextAction)
	merged.Progress = text(base.Progress, a.Progress, b.Progress)
	failure := value(failureOf(base), failureOf(a), failureOf(b), func(x, y failure) failure {
		switch {
		case x.text == base.LastError && y.text != x.text || x.text == "":
			return y
		case y.text == base.LastError && y.text != x.text || y.text == "":
			return x
		}
		return failure{joinBy("\n")(x.text, y.text), x.past && y.past}
	})
	merged.LastError, merged.PastError = failure.text, failure.past

	merged.Risks = list(base.Risks, a.Risks, b.Risks, schemas.Wording, second)
	merged.Completed = list(base.Completed, a.Completed, b.Completed, schemas.Wording, second)
	finishedByA := finished(base, a)
	finishedByB := finished(base, b)
	merged.Pending = slices.DeleteFunc(list(base.Pending, a.Pending, b.Pending, schemas.Wording, second), func(step string) bool {
		return finishedByA[schemas.Wording(step)] || finishedByB[schemas.Wording(step)]
	})
	merged.Files = set(base.Files, a.Files, b.Files)
	merged.Seen = table(base.Seen, a.Seen, b.Seen)
}

type failure struct {
	text string
	past bool
}

func failureOf(task *schemas.Task) failure { return failure{task.LastError, task.PastError} }

// finished gives the wording of the steps that a side completed since base.
func finished(base, side *schemas.Task) map[string]bool {
	steps := make(map[string]bool, len(side.Completed))
	for _, step := range side.Completed {
		steps[schemas.Wording(step)] = true
	}
	for _, step := range slices.Concat(base.Completed, side.Pending) {
		delete(steps, schemas.Wording(step))
	}
	return steps
}

func mergeOwnership(merged, base, a, b *schemas.Task) {
	merged.DependsOn = set(base.DependsOn, a.DependsOn, b.DependsOn)
	merged.Awaiting = text(base.Awaiting, a.Awaiting, b.Awaiting)
	merged.Takeovers = set(base.Takeovers, a.Takeovers, b.Takeovers)
	merged.Role = value(base.Role, a.Role, b.Role, func(x, y string) string {
		askWhichRole(merged, x, y)
		return base.Role
	})
	merged.Transfer = value(base.Transfer, a.Transfer, b.Transfer, func(x, y *schemas.Transfer) *schemas.Transfer {
		if x == nil || y == nil {
			return cmp.Or(x, y)
		}
		if x.To == y.To { // The same request: a person's verdict on it stands, unless the verdicts differ.
			switch {
			case x.Status == y.Status || x.Status == schemas.TransferPending:
				return y
			case y.Status == schemas.TransferPending:
				return x
			}
			merged.Role = base.Role
			return &schemas.Transfer{To: x.To, Status: schemas.TransferPending, At: latest(x.At, y.At)}
		}
		askWhichRole(merged, x.To, y.To)
		if x.Status == schemas.TransferPending {
			return x
		}
		return y
	})
}

func latest(x, y time.Time) time.Time {
	if x.After(y) {
		return x
	}
	return y
}

// askWhichRole opens a decision, since a task has room for only one role and one transfer.
func askWhichRole(merged *schemas.Task, x, y string) {
	question := schemas.Decision{Asked: true, Answers: []schemas.Answer{{Value: cmp.Or(x, "none")}, {Value: cmp.Or(y, "none")}}}
	question.ID = "role-" + schemas.ShortDigest(6, x, y, fmt.Sprint(merged.Revision))
	question.Question = "Two branches gave this task to different roles. Which one takes it?"
	if !slices.ContainsFunc(merged.Decisions, func(d schemas.Decision) bool { return d.ID == question.ID }) {
		merged.Decisions = append(merged.Decisions, question)
	}
}
