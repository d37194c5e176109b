package task

import (
	"slices"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
)

// ChangeReader is what git says has happened since a commit.
type ChangeReader interface {
	Git() schemas.GitState
	// ChangedSince lists the files that differ from a commit, committed or not.
	ChangedSince(commit string) ([]string, error)
	// CommitsFrom is empty if git cannot tell.
	CommitsFrom(base string) schemas.Commits
	ChangedByInit(base string, changed []string) []string
	// NewlyIgnored lists what git ignores because of what the changed files have gained since a commit.
	NewlyIgnored(base string, changed []string) []string
	Untracked() ([]string, error)
	Forks() schemas.Forks
	RulesDeletedSince(commit string) []*schemas.Item
}

// Shareable keeps the changed files whose names may enter the task's record. An untracked file that
// the task does not name may be anything that lay in the folder, and git has never shared its name.
func Shareable(r ChangeReader, t *schemas.Task, changed []string) []string {
	named := t.ScopePaths()
	isUnnamed := func(file string) bool { return len(named) == 0 || !scope.Applies(named, []string{file}) }
	if !slices.ContainsFunc(changed, isUnnamed) {
		return slices.Clone(changed)
	}
	untracked, err := r.Untracked()
	slices.Sort(untracked)
	return slices.DeleteFunc(slices.Clone(changed), func(file string) bool {
		_, isUntracked := slices.BinarySearch(untracked, file)
		return (isUntracked || err != nil) && isUnnamed(file)
	})
}

// Changes lists what the task's line of work changed since a commit. What a pull, a merge or a rebase brought in
// is left out, and so is Cairn's own set-up. A change of unknown origin is the task's, so that its checks count.
func Changes(r ChangeReader, t *schemas.Task, since string) ([]string, error) {
	changed, err := r.ChangedSince(since)
	if err != nil {
		return nil, err
	}
	commits := r.CommitsFrom(since)
	own, incoming := committedFiles(commits, t)
	if len(incoming) > 0 {
		uncommitted, err := r.ChangedSince(r.Git().Commit)
		if err != nil {
			return nil, err
		}
		for _, file := range slices.Concat(uncommitted, sideWork(commits)) {
			own[file] = true
		}
		changed = slices.DeleteFunc(changed, func(file string) bool { return incoming[file] })
		for file := range incoming {
			if own[file] {
				changed = append(changed, file)
			}
		}
		slices.Sort(changed)
	}
	return withoutSetUp(r, since, changed), nil
}

// TargetsChangedByOthers lists the files under the task's write targets that a pull, a merge or a rebase changed.
func TargetsChangedByOthers(r ChangeReader, t *schemas.Task) []string {
	if len(t.WriteTargets) == 0 {
		return nil
	}
	targets := TargetPaths(t)
	_, incoming := committedFiles(r.CommitsFrom(t.BaseCommit), t)
	var files []string
	for file := range incoming {
		if scope.Applies(targets, []string{file}) {
			files = append(files, file)
		}
	}
	slices.Sort(files)
	return files
}

// TargetPaths gives the path of each write target.
func TargetPaths(t *schemas.Task) (paths []string) {
	for _, target := range t.WriteTargets {
		paths = append(paths, target.Path)
	}
	return paths
}

// committedFiles parts the files of the commits, records aside, by who changed them. One can be in both sets.
func committedFiles(commits schemas.Commits, t *schemas.Task) (own, incoming map[string]bool) {
	own = map[string]bool{}
	incoming = map[string]bool{}
	others := incomingCommits(commits, schemas.KindTask.Path(t.ID))
	adopted := ancestors(commits, t.AdoptedCommit, nil)
	for _, commit := range commits.List {
		set := own
		if others[commit.ID] && !adopted[commit.ID] {
			set = incoming
		}
		for _, file := range commit.Files {
			if !scope.Applies([]string{schemas.Folder}, []string{file}) {
				set[file] = true
			}
		}
	}
	return own, incoming
}

// incomingCommits finds the commits of other lines of work. The task's own work can arrive too, from another
// clone or branch: it is known by an author who, in the same arrival, also changed the task's record.
func incomingCommits(commits schemas.Commits, record string) map[string]bool {
	incoming := map[string]bool{}
	add := func(arrival schemas.Arrival) {
		brought := ancestors(commits, arrival.To, ancestors(commits, arrival.From, nil))
		workers := map[string]bool{}
		for _, commit := range commits.List {
			if brought[commit.ID] && slices.Contains(commit.Files, record) {
				workers[commit.Author] = true
			}
		}
		for _, commit := range commits.List {
			if brought[commit.ID] {
				incoming[commit.ID] = !workers[commit.Author] && !commits.MadeHere[commit.ID]
			}
		}
	}
	for _, arrival := range commits.Arrivals {
		add(arrival)
	}
	for _, commit := range commits.List {
		parents := commits.Parents[commit.ID]
		if len(parents) < 2 || incoming[commit.ID] {
			continue
		}
		for _, merged := range parents[1:] {
			add(schemas.Arrival{From: parents[0], To: merged})
		}
	}
	return incoming
}

// ancestors gives a commit and those before it, back to the base or to any of a set.
func ancestors(commits schemas.Commits, tip string, stop map[string]bool) map[string]bool {
	found := map[string]bool{}
	for queue := []string{tip}; len(queue) > 0; queue = queue[1:] {
		id := queue[0]
		if !found[id] && !stop[id] {
			found[id] = true
			queue = append(queue, commits.Parents[id]...)
		}
	}
	return found
}
