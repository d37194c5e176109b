// Package status tells people where a project and its tasks stand. The terminal and the page both show it.
package status

import (
	"strings"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/contract"
	"github.com/cairn/cairn/policy/health"
	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Statuses lists what a usable record of a kind can be.
func Statuses(kind schemas.Kind) []string {
	switch kind {
	case schemas.KindRule:
		return []string{string(schemas.Approved), string(schemas.Proposed), string(schemas.Edited), string(schemas.Deprecated)}
	case schemas.KindTask:
		return []string{string(schemas.Active), string(schemas.Planned), string(schemas.Completed), string(schemas.Cancelled)}
	default:
		return []string{schemas.Verified, schemas.Candidate, schemas.Rejected, schemas.Superseded}
	}
}

// Count is how many records of a kind have a status.
func Count(s *store.Snapshot, kind schemas.Kind, status string) int {
	return s.Catalog.Find(schemas.Query{Kinds: []schemas.Kind{kind}, Statuses: []string{status}}).Total
}

// Of is the whole project at a glance.
func Of(s *store.Snapshot) schemas.Status {
	out := schemas.Status{
		ProjectHealth: health.Of(s.Facts()), Git: s.Git(), Problems: Problems(s), Tasks: []schemas.TaskLine{},
		Records: map[string]map[string]int{}, Waiting: map[string]int{},
	}
	out.Checks = policy.CheckStates(s.Facts())
	for _, kind := range schemas.Kinds {
		out.Records[kind.Dir()] = map[string]int{}
		for _, status := range Statuses(kind) {
			out.Records[kind.Dir()][status] = Count(s, kind, status)
		}
	}
	for _, place := range queue.Pending(s.Facts()) {
		out.Waiting[place.Why]++
	}

	active, total := Newest(s, schemas.MaxTasksListed, string(schemas.Active))
	for _, t := range active {
		out.Tasks = append(out.Tasks, Line(s, t))
	}
	elsewhere := Elsewhere(s)
	out.Tasks = append(out.Tasks, elsewhere[:min(len(elsewhere), schemas.MaxTasksListed-len(out.Tasks))]...)
	planned, backlog := Newest(s, schemas.MaxTasksListed, string(schemas.Planned))
	for _, t := range planned[:min(len(planned), schemas.MaxTasksListed-len(out.Tasks))] {
		out.Tasks = append(out.Tasks, Line(s, t))
	}
	out.MoreTasks = total + len(elsewhere) + backlog - len(out.Tasks)
	return out
}

// Problems lists the files that cannot be used, the rules in conflict and the work that the files have lost.
func Problems(s *store.Snapshot) []schemas.Problem {
	problems := append([]schemas.Problem{}, health.Faults(s.Facts())...)
	for _, conflict := range contract.Conflicts(s.Contract()) {
		problems = append(problems, conflict.Problem())
	}
	return append(problems, s.History.LostWork()...)
}

// Newest reads the last saved tasks that have one of the statuses, and counts all that do.
func Newest(s *store.Snapshot, limit int, statuses ...string) (tasks []*schemas.Task, total int) {
	found := s.Catalog.Find(schemas.Query{Kinds: []schemas.Kind{schemas.KindTask}, Statuses: statuses, Limit: limit})
	for _, card := range found.Cards {
		if t, _ := s.Task(card.ID); t != nil {
			tasks = append(tasks, t)
		}
	}
	return tasks, found.Total
}

// Elsewhere lists the active tasks that only sibling worktrees have. Their gates rest on files that are not here.
func Elsewhere(s *store.Snapshot) (lines []schemas.TaskLine) {
	for _, sibling := range task.InSiblings(s.Facts()) {
		if !sibling.AlsoHere {
			line := schemas.TaskLine{TaskSummary: task.Summary(s.Facts(), sibling.Task), Status: string(schemas.InProgress)}
			line.Worktree = sibling.Worktree
			line.Holder = holder(s, line.ID)
			lines = append(lines, line)
		}
	}
	return lines
}

// recentTasks is how far back the tasks of a pull request are looked for.
const recentTasks = 200

// tasksSummarised is how many tasks a pull request's summary takes when none is named.
const tasksSummarised = 5

// Task is all of the task of this name, with its finishing gate.
func Task(s *store.Snapshot, name string) (schemas.TaskReport, error) {
	t, err := task.Named(s.Facts(), name, "leave it out")
	if err != nil {
		return schemas.TaskReport{}, err
	}
	return Report(s, t, schemas.Complete), nil
}

// BranchMarkdown sums up the tasks that a pull request from this branch is about.
func BranchMarkdown(s *store.Snapshot) string {
	recent, _ := Newest(s, recentTasks, string(schemas.Active), string(schemas.Completed))
	active, _ := Newest(s, recentTasks, string(schemas.Active))
	tasks := task.OfBranch(s.Git().Branch, recent, active)
	if len(tasks) == 0 {
		return "No task is active, and none was saved on this branch."
	}
	var parts []string
	for _, t := range tasks[:min(len(tasks), tasksSummarised)] {
		parts = append(parts, TaskMarkdown(Report(s, t, schemas.Complete)))
	}
	if len(tasks) > tasksSummarised {
		parts = append(parts, "Older tasks are left out. `cairn status --format md TASK` sums up any one.")
	}
	return strings.Join(parts, "\n")
}
