package hooks

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
)

// NoteTask records the task of a call of Cairn's against the conversation that made it.
func NoteTask(r Reader, c *schemas.Conversation, e schemas.Event, agent string) {
	call := e.Call
	if call == nil || call.Failed || !slices.Contains([]string{"brief", "checkpoint", "handoff"}, call.Tool) {
		return
	}
	// A task that brief offers unasked may be a forgotten one.
	id := call.TaskID
	if call.Tool != "brief" {
		id = cmp.Or(call.ResultTaskID, id)
		if id == "" {
			id = impliedTask(r, call.Title, agent)
		}
	}
	id = task.IDOf(r, id)
	if found, _ := r.Task(id); found == nil {
		return
	}
	visit := schemas.Visit{TaskID: id, Joined: e.At}
	if at := slices.IndexFunc(c.Visits, func(old schemas.Visit) bool { return old.TaskID == id }); at >= 0 {
		visit = c.Visits[at]
		c.Visits = slices.Delete(c.Visits, at, at+1)
	}
	visit.Worked = visit.Worked || call.Tool != "brief"
	if call.Tool == "checkpoint" && call.Unchanged {
		visit.Confirmed = e.At
	}
	c.Visits = slices.Insert(c.Visits[:min(len(c.Visits), maxVisits-1)], 0, visit)
}

// impliedTask finds the task of a call that named none, for clients that pass on only a result's text.
func impliedTask(r Reader, title, agent string) string {
	if title == "" {
		if resumed := task.Unnamed(r, agent); resumed != nil {
			return resumed.ID
		}
		return ""
	}
	if same := task.Titled(r, schemas.Active, title); len(same) > 0 {
		return same[0].ID
	}
	return ""
}

// OpenTasks gives the ids of a conversation's tasks that are still active. The first is its present one:
// a task that it worked on comes before one that it only looked at.
func OpenTasks(r Reader, c *schemas.Conversation) []string {
	var worked, seen []string
	for _, visit := range c.Visits {
		t, _ := r.Task(visit.TaskID)
		switch {
		case t == nil || !t.IsActive():
		case visit.Worked:
			worked = append(worked, t.ID)
		default:
			seen = append(seen, t.ID)
		}
	}
	return append(worked, seen...)
}

// Unsaved is a task whose files changed since its last checkpoint.
type Unsaved struct {
	TaskID string
	Files  []string
}

// UnsavedTasks gives the tasks to ask a checkpoint for, once after each that was made.
func UnsavedTasks(r Reader, c *schemas.Conversation) (unsaved []Unsaved) {
	// Files that belong to no task count toward the one that was worked on last, even if that one is finished.
	var latest string
	if at := slices.IndexFunc(c.Visits, func(visit schemas.Visit) bool { return visit.Worked }); at >= 0 {
		latest = c.Visits[at].TaskID
	}
	for i, visit := range c.Visits {
		t, _ := r.Task(visit.TaskID)
		if t == nil || !t.IsActive() || visit.Reminded == t.RecordDigest() || !visit.Worked && latest != "" {
			continue
		}
		if files := changedFiles(r, t, visit, t.ID == latest); len(files) > 0 {
			c.Visits[i].Reminded = t.RecordDigest()
			unsaved = append(unsaved, Unsaved{t.ID, files})
		}
	}
	return unsaved
}

// changedFiles lists what changed since a task's last checkpoint: of its own files and,
// with strays, of those that changed during the conversation and that no other active task means to write.
func changedFiles(r Reader, t *schemas.Task, visit schemas.Visit, strays bool) []string {
	changed := task.MovedFiles(r, t)
	own := t.WritePaths()
	var others []string
	for _, other := range r.ActiveTasks() {
		others = append(others, other.WritePaths()...)
	}
	since, _ := r.LastChange(schemas.KindTask.Path(t.ID))
	if visit.Confirmed.After(since) {
		since = visit.Confirmed
	}
	candidates, _ := r.ChangedSince(t.Git.Commit) // With no git, the task's own files are all there is to go by.
	for _, file := range candidates {
		_, compared := t.Seen[file]
		at, _ := r.LastChange(file)
		if compared || strings.HasPrefix(file, schemas.Folder+"/") || !at.After(since) {
			continue
		}
		stray := strays && at.After(visit.Joined.Add(-clockLag)) && !covers(others, file)
		if _, denied := r.Clean(file); denied == "" && (stray || covers(own, file)) {
			changed = append(changed, file)
		}
	}
	return changed
}

func covers(patterns []string, file string) bool {
	return len(patterns) > 0 && scope.Applies(patterns, []string{file})
}
