package trail

import (
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
)

// Worktree is what git and the disk say now of the place where a trail's work was done.
type Worktree struct {
	InGit bool
	// Uncommitted differ from HEAD, and SinceBase from the trail's first commit.
	Uncommitted, SinceBase []string
	// Changed gives when a file last changed, and whether it exists.
	Changed func(path string) (at time.Time, exists bool)
}

// Files gives the state of each file that a trail edited, and then the other files that changed while it may have run.
// A command can change files that it does not name, and a client can be killed before it reports its last edit.
func Files(t schemas.Trail, w Worktree) []schemas.TrailFile {
	var files []schemas.TrailFile
	add := func(path string, unseen bool) {
		file := schemas.TrailFile{Path: path, State: "unchanged", Unseen: unseen}
		_, exists := w.Changed(path)
		switch {
		case !exists:
			file.State = "deleted"
		case !w.InGit:
			file.State = "edited"
		case slices.Contains(w.Uncommitted, path):
			file.State = "uncommitted"
		case slices.Contains(w.SinceBase, path):
			file.State = "committed"
		}
		files = append(files, file)
	}
	for _, path := range t.Edited {
		add(path, false)
	}
	end := t.Updated
	if t.InTurn {
		end = end.Add(liveFor)
	}
	for _, path := range w.Uncommitted {
		at, _ := w.Changed(path)
		if len(files) < maxEdited && !slices.Contains(t.Edited, path) && at.After(t.Started) && !at.After(end) {
			add(path, true)
		}
	}
	return files
}
