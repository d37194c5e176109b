// Package policy is the one evaluator behind every tool, resource, command and
// page. It is pure: it touches no disk, clock, process or network, and learns
// of the project only through a Reader.
package policy

import (
	"cmp"
	"fmt"

	"github.com/cairn/cairn/policy/budget"
	"github.com/cairn/cairn/policy/gate"
	"github.com/cairn/cairn/policy/health"
	"github.com/cairn/cairn/policy/knowledge"
	"github.com/cairn/cairn/policy/mention"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Reader is one consistent view of a project.
type Reader interface {
	gate.Reader
	health.Reader
	knowledge.Reader
	mention.Reader
	task.Chooser
	CommitsSince(commit string) []string
	Deliverable(path string, limit int) (string, bool)
}

// Caller is who asks.
type Caller struct {
	Client string // rules that it loads by itself are not sent
	Agent  string // whose claims are its own
	// Trails are the unfinished conversations that a brief offers it.
	Trails []schemas.TrailSummary
	// Context is what hooks know its conversation to have before it.
	Context schemas.Context
	// Task is the id of the active task that its conversation is at, if any. Hooked says that hooks follow
	// the conversation, so that one with no Task is known to have none.
	Task   string
	Hooked bool
}

func maxChars(given int) int { return cmp.Or(given, schemas.DefaultMaxChars) }

// tooSmall refuses a budget that the fixed part of a reply does not fit.
func tooSmall(given, need int) error {
	return schemas.BadInput("maxChars", fmt.Sprintf("%d cannot hold the shortest form of this reply", given), fmt.Sprintf("give at least %d, or leave it out", (need/100+1)*100))
}

// fitText gives as much of a text as fits a share of the room, and counts a cut in omitted.
func fitText(room *budget.Budget, text string, limit int, omitted *int) string {
	const keyChars, shortest = 16, 40
	if text == "" {
		return ""
	}
	limit = min(limit, room.Left()) - keyChars
	fitted := plain.Cut(text, max(limit, 0)+1)
	for chars := limit; budget.Cost(fitted) > limit; fitted = plain.Cut(text, chars) {
		chars = chars * limit / budget.Cost(fitted)
		if chars < shortest {
			*omitted++
			return ""
		}
	}
	if fitted != text {
		*omitted++
	}
	room.Spend(keyChars + budget.Cost(fitted))
	return fitted
}

// fitList takes the first values that fit, with room for the key of a field that is left out when empty.
func fitList[T any](room *budget.Budget, values []T, omitted *int) []T {
	const keyChars = 20
	if len(values) == 0 {
		return nil
	}
	room.Spend(keyChars)
	values = budget.Prefix(room, values, omitted)
	if len(values) == 0 {
		room.Spend(-keyChars)
		return nil
	}
	return values
}

// fitInherited gives what finished dependencies pass on: decisions and risks before files.
func fitInherited(room *budget.Budget, all []schemas.Inheritance, omitted *int) []schemas.Inheritance {
	var heads []schemas.Inheritance
	for _, inheritance := range all {
		heads = append(heads, schemas.Inheritance{TaskID: inheritance.TaskID, Waiver: plain.Cut(inheritance.Waiver, 200)})
	}
	heads = fitList(room, heads, omitted)
	for i := range heads {
		heads[i].Decisions = fitList(room, all[i].Decisions, omitted)
		heads[i].Risks = fitList(room, all[i].Risks, omitted)
	}
	for i := range heads {
		heads[i].Files = fitList(room, all[i].Files, omitted)
	}
	return heads
}
