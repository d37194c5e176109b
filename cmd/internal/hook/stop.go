package hook

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/policy/task"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/conversation"
	"github.com/cairn/cairn/store/disk"
)

// clockLag is how far behind the time of day the clock that stamps files may run.
const clockLag = 20 * time.Millisecond

// reminder asks for a checkpoint, once after each that was made. It is "" when the agent may stop.
func (c call) reminder(ctx context.Context, project *store.Project) (string, error) {
	interrupted := c.Status != "" && c.Status != "completed"
	if c.StopHookActive || c.LoopCount > 0 || interrupted {
		return "", nil
	}
	s := project.Snapshot()
	visits := conversation.Load(project, c.conversation())
	// Files that belong to no task count toward the one that was worked on last, even if that one is finished.
	var latest string
	if at := slices.IndexFunc(visits, func(visit conversation.Visit) bool { return visit.Worked }); at >= 0 {
		latest = visits[at].TaskID
	}

	var lines []string
	due := map[string]string{}
	for _, visit := range openVisits(s, visits) {
		t, _ := s.Task(visit.TaskID)
		checkpoint := t.RecordDigest()
		if visit.Reminded == checkpoint || !visit.Worked && latest != "" {
			continue
		}
		if files := changedFiles(s, t, visit, t.ID == latest); len(files) > 0 {
			due[t.ID] = checkpoint
			lines = append(lines, fmt.Sprintf("Cairn: files changed since the last checkpoint of task %q: %q.", t.ID, plain.Some(files, 5)))
		}
	}
	if len(due) == 0 {
		return "", nil
	}

	// It is recorded before it is given, so that no failure can make it repeat.
	first := false
	err := conversation.Update(ctx, project, c.conversation(), func(visits *conversation.Visits) {
		for i, visit := range *visits {
			if checkpoint, ok := due[visit.TaskID]; ok && visit.Reminded != checkpoint {
				(*visits)[i].Reminded, first = checkpoint, true
			}
		}
	})
	if !first {
		return "", err
	}
	return strings.Join(append(lines, "If that was work on the task, call `checkpoint` with its taskId, the progress and the next action. Then stop."), "\n"), err
}

// changedFiles lists what changed since a task's last checkpoint: of its own files and,
// with strays, of those that changed during the conversation and that no other active task means to write.
func changedFiles(s *store.Snapshot, t *schemas.Task, visit conversation.Visit, strays bool) []string {
	changed := task.MovedFiles(s.Facts(), t)
	project := s.Project()
	own := t.WritePaths()
	var others []string
	for _, other := range s.Catalog.ActiveTasks() {
		others = append(others, other.WritePaths()...)
	}
	since := modified(project, schemas.KindTask.Path(t.ID))
	if visit.Confirmed.After(since) {
		since = visit.Confirmed
	}
	candidates, _ := s.Repo.ChangedSince(t.Git.Commit) // With no git, the task's own files are all there is to go by.
	for _, file := range candidates {
		_, compared := t.Seen[file]
		at := modified(project, file)
		if compared || strings.HasPrefix(file, schemas.Folder+"/") || !at.After(since) {
			continue
		}
		stray := strays && at.After(visit.Joined.Add(-clockLag)) && !covers(others, file)
		if _, denied := s.Files.Clean(file); denied == "" && (stray || covers(own, file)) {
			changed = append(changed, file)
		}
	}
	return changed
}

func covers(patterns []string, file string) bool {
	return len(patterns) > 0 && scope.Applies(patterns, []string{file})
}

// modified is when a file last changed. For a deleted one, the nearest folder above it tells.
func modified(project *store.Project, file string) time.Time {
	stamp, err := disk.Lstat(project.Path(file))
	if err != nil && file != "." {
		return modified(project, path.Dir(file))
	}
	return time.Unix(0, max(stamp.Modified, stamp.Changed))
}
