package store

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// One call reads at most about siblingReads task files of other worktrees, and never fewer than minSiblingReads of each.
const (
	siblingReads    = 256
	minSiblingReads = 8
)

// SiblingTasks gives the other worktrees' versions of their tasks, as far as one call reads them.
func (v *Team) SiblingTasks() []schemas.SiblingTask {
	worktrees := v.siblings()
	var versions []schemas.SiblingTask
	for _, worktree := range worktrees {
		share := max(minSiblingReads, min(schemas.MaxTasksListed, siblingReads/len(worktrees)))
		there := v.viewOf(worktree)
		if there.FolderProblem(schemas.KindTask) != nil {
			continue
		}
		for _, id := range v.worthReading(worktree, share) {
			if version, found := there.versionOf(id); found {
				versions = append(versions, version)
			}
		}
	}
	return versions
}

// SiblingVersions gives each other worktree's version of one task, active or not.
func (v *Team) SiblingVersions(id string) []schemas.SiblingTask {
	var versions []schemas.SiblingTask
	for _, worktree := range v.siblings() {
		if version, found := v.viewOf(worktree).versionOf(id); found {
			versions = append(versions, version)
		}
	}
	return versions
}

func (s *Snapshot) versionOf(id string) (schemas.SiblingTask, bool) {
	task, _ := s.Task(id)
	if task == nil {
		return schemas.SiblingTask{}, false
	}
	head := s.Git()
	return schemas.SiblingTask{WorktreeID: s.p.repo.WorktreeID(), Worktree: s.p.repo.Name(), Branch: head.Branch, Commit: head.Commit, Task: task}, true
}

// worthReading picks at most limit of a sibling's tasks: the most recently written, with half the room kept for active ones that are not here.
func (v *Team) worthReading(w *sibling, limit int) []string {
	folder := w.project.Path(schemas.Folder + "/" + schemas.KindTask.Dir())
	stamp, err := disk.Lstat(folder)
	if err != nil {
		return nil
	}
	// Saving a record alters its folder's stamp, so an unchanged folder is not listed again.
	listed := func(cache *disk.Cache[disk.Stamp, []string], list func() []string) []string {
		if !stamp.SettledAt(v.s.now) {
			return list()
		}
		return cache.Latest(stamp, list)
	}

	ids := listed(&w.newestTasks, func() []string { return newestTasks(folder) })
	if len(ids) <= limit {
		return ids
	}
	recent := ids[:limit/2]
	room := limit - len(recent)
	lacking := filterByMembership(ids[len(recent):], v.s.Catalog.Listed(schemas.KindTask, ""), false)
	if len(lacking) > room {
		active := listed(&w.activeTasks, func() []string { return v.activeTasksOf(w) })
		lacking = filterByMembership(lacking, active, true)
	}
	return slices.Concat(recent, lacking[:min(len(lacking), room)])
}

func filterByMembership(ids, sorted []string, member bool) (kept []string) {
	for _, id := range ids {
		if _, found := slices.BinarySearch(sorted, id); found == member {
			kept = append(kept, id)
		}
	}
	return kept
}

// activeTasksOf asks the worktree's own index, so that closed tasks cannot crowd out an old active one.
func (v *Team) activeTasksOf(w *sibling) []string {
	tasks := v.p.openIndex(w.project.Folder())
	defer tasks.Release()
	tasks.Skip = func(schemas.Ref) bool { return false } // An index with a Skip is never saved.
	tasks.Assume(v.s.projectID())
	tasks.Sweep(schemas.KindTask)
	return tasks.Listed(schemas.KindTask, string(schemas.Active))
}

// newestTasks lists the ids in a task folder, most recently written first.
func newestTasks(folder string) (ids []string) {
	entries, _ := disk.List(folder) // That worktree reports its own problems.
	slices.SortFunc(entries, func(a, b disk.Entry) int {
		return cmp.Or(cmp.Compare(b.Stamp.Modified, a.Stamp.Modified), cmp.Compare(a.Name, b.Name))
	})
	for _, entry := range entries {
		if id, ok := schemas.KindTask.ID(entry.Name); ok {
			ids = append(ids, id)
		}
	}
	return ids
}
