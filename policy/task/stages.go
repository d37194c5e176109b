package task

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

func (e *editor) dependencies() error {
	if len(e.in.DependsOn) == 0 {
		return nil
	}
	for _, name := range e.in.DependsOn {
		id := IDOf(e.r, name)
		e.Task.DependsOn = schemas.Union(e.Task.DependsOn, id)
		if dependency, problem := e.r.Task(id); dependency == nil && problem == nil && id != e.Task.ID {
			return schemas.BadInput("dependsOn", fmt.Sprintf("there is no task %q", id), "create that task first, or name one that brief lists")
		}
	}
	if cycle := Cycle(e.r, e.Task); cycle != nil {
		return schemas.BadInput("dependsOn", "it would make a cycle: "+strings.Join(cycle, " -> "), "leave that dependency out")
	}
	return nil
}

// Cycle gives a chain of dependencies that leads from the task back to it, or nil.
func Cycle(r Reader, t *schemas.Task) []string {
	seen := map[string]bool{}
	var search func(from *schemas.Task) []string
	search = func(from *schemas.Task) []string {
		for _, id := range from.DependsOn {
			if id == t.ID {
				return []string{id, from.ID}
			}
			if next, _ := r.Task(id); next != nil && !seen[id] {
				seen[id] = true
				if chain := search(next); chain != nil {
					return append(chain, from.ID)
				}
			}
		}
		return nil
	}
	chain := search(t)
	slices.Reverse(chain)
	return chain
}

// Waits names what must end before work on the task can go on.
func Waits(r Reader, t *schemas.Task) []string {
	var waits []string
	for _, id := range t.DependsOn {
		if dependency, _ := r.Task(id); dependency == nil || dependency.Lifecycle != schemas.Completed {
			waits = append(waits, "task "+id)
		}
	}
	if t.Awaiting != "" {
		waits = append(waits, plain.Cut(t.Awaiting, lineChars))
	}
	if t.Transfer != nil && t.Transfer.Status == schemas.TransferPending {
		waits = append(waits, "the owner's word on a transfer to "+plain.Cut(t.Transfer.To, lineChars))
	}
	return waits
}

// ChangedFiles are the files that a finished task passes on, before any is filtered.
func ChangedFiles(t *schemas.Task) []string {
	if t.Completion == nil {
		return t.Files
	}
	return schemas.Union(t.Files, t.Completion.Changed...)
}

// Inherited is what the task's finished dependencies pass on to it.
func Inherited(r Reader, t *schemas.Task) []schemas.Inheritance {
	var all []schemas.Inheritance
	for _, id := range t.DependsOn {
		dependency, _ := r.Task(id)
		if dependency == nil || dependency.Lifecycle != schemas.Completed {
			continue
		}
		open, settled := Decisions(r, dependency)
		inheritance := schemas.Inheritance{TaskID: id, Decisions: append(settled, open...), Risks: dependency.Risks, Files: Showable(r, ChangedFiles(dependency))}
		if dependency.Completion != nil {
			inheritance.Waiver = dependency.Completion.Waiver
		}
		all = append(all, inheritance)
	}
	return all
}

// Showable leaves out the paths that may not enter context.
func Showable(r Reader, paths []string) []string {
	return slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return r.Peek(path).Denied != "" })
}

// lineChars is how much of a text a list of tasks shows.
const lineChars = 120

// The stages of an active task.
const (
	StageReady    = "ready"
	StageAwaiting = "awaiting"
)

// Summary is the task as one line of a list.
func Summary(r Reader, t *schemas.Task) schemas.TaskSummary {
	summary := schemas.TaskSummary{ID: t.ID, Title: plain.Cut(t.Title, lineChars), Stage: string(t.Lifecycle), Age: Age(r.Now(), t), Role: t.Role}
	if !t.UpdatedAt.IsZero() {
		summary.Idle = new(r.Now().Sub(t.UpdatedAt))
	}
	if t.Lifecycle == schemas.Planned {
		summary.Awaiting = Waits(r, t)
	}
	if !t.IsActive() {
		return summary
	}
	open, _ := Decisions(r, t)
	summary.Stage = StageReady
	summary.Awaiting = Waits(r, t)
	summary.NextAction = plain.Cut(t.NextAction, lineChars)
	summary.Open = len(open)
	if len(summary.Awaiting) > 0 {
		summary.Stage = StageAwaiting
	}
	return summary
}

// Age is the time since the last checkpoint, in its largest unit. It is "" for a task that has had none.
func Age(now time.Time, t *schemas.Task) string {
	if t.UpdatedAt.IsZero() {
		return ""
	}
	return Elapsed(now.Sub(t.UpdatedAt))
}

// Saved words a task's Age, and is "" if it has none.
func Saved(age string) string {
	if age == "" {
		return ""
	}
	return "saved " + age + " ago"
}

// Elapsed words a length of time in its largest unit.
func Elapsed(age time.Duration) string {
	switch {
	case age < time.Hour:
		return fmt.Sprintf("%d min", max(age, 0)/time.Minute)
	case age < 48*time.Hour:
		return fmt.Sprintf("%d h", age/time.Hour)
	default:
		return fmt.Sprintf("%d days", age/(24*time.Hour))
	}
}
