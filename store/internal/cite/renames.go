package cite

import (
	"bytes"
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
)

const (
	maxRenamesFile = 8 << 20
	maxAnswers     = 4096
	// maxCommitsKept is how many of the commits that changed a file are searched for text that left it.
	maxCommitsKept = 20
	// saveEvery spaces the saves of answers, of which one call can work out thousands.
	saveEvery = 200 * time.Millisecond
)

// Renames is what git has said of where missing files and their text went, for one HEAD and one state
// of its index: a rename counts only once git has seen it. It is safe for concurrent use.
type Renames struct {
	repo git.Repo
	file string // where the next process finds the answers, or ""
	head string

	mu      sync.Mutex
	known   knownRenames
	savedAt time.Time
	unsaved bool
}

// GitPosition is all that the renames depend on.
type GitPosition struct {
	Head  string     `json:"head"`
	Index disk.Stamp `json:"index"`
	// Shallow is the stamp of the file that says where a shallow clone's history ends.
	Shallow disk.Stamp `json:"shallow"`
	// Fetched and Packs change when a pin's commit, or a partial clone's file, may have arrived.
	Fetched disk.Stamp `json:"fetched"`
	Packs   disk.Stamp `json:"packs"`
}

type knownRenames struct {
	GitPosition
	// Fates hold from Floor to the commit Walked. When HEAD moves, only the commits in between are read.
	Floor  floor           `json:"floor"`
	Walked string          `json:"walked"`
	Fates  map[string]Fate `json:"fates"`
	// Written maps each commit of a fate to the files that it added or changed.
	Written map[string][]string `json:"written"`
	// Since maps a commit to what differs between it and the index.
	Since   map[string]difference `json:"differences"`
	Answers map[string]bool       `json:"answers"`
}

type difference struct {
	Renamed map[string]string `json:"renamed,omitempty"`
	Added   []string          `json:"added,omitempty"`
}

// Fate is what the history of HEAD did to a path.
type Fate struct {
	// Commits changed it, the latest first.
	Commits []string `json:"commits,omitempty"`
	Outcome
}

// Outcome is the latest commit that made or removed a path. A later change does not undo
// a removal: it is from a branch that still had the file, and its merge followed the rename.
type Outcome struct {
	Created bool `json:"created,omitempty"`
	// Removed says that it was deleted, or renamed to Next.
	Removed bool   `json:"removed,omitempty"`
	Next    string `json:"next,omitempty"`
}

// outcomeFor is zero for a change to a file that was there before and after.
func (c change) outcomeFor(path string) Outcome {
	if path != c.to {
		return Outcome{Removed: true, Next: c.to}
	}
	return Outcome{Created: c.added || path != c.from}
}

// LoadRenames takes from the file whatever still holds at this position.
func LoadRenames(repo git.Repo, at GitPosition, file string) *Renames {
	var known knownRenames
	data, err := disk.Load(file, maxRenamesFile)
	usable := err == nil && json.Unmarshal(data, &known) == nil && known.Fates != nil && known.Written != nil
	if !usable || !known.Floor.sound() || !git.IsCommitID(known.Walked) || known.Shallow != at.Shallow {
		known = knownRenames{Floor: floor{Pins: map[string]bool{}}, Walked: at.Head, Fates: map[string]Fate{}, Written: map[string][]string{}}
	}
	if len(known.Answers) > maxAnswers || known.Answers == nil {
		known.Answers = map[string]bool{}
	}
	if known.GitPosition != at || known.Since == nil {
		known.GitPosition = at
		known.Since = map[string]difference{}
	}
	return &Renames{repo: repo, file: file, head: at.Head, known: known}
}

// Find gives the next name of a file that is missing, or "". Path is the cited file, or a name that it had later.
// It goes commit by commit where it can: a file that was renamed and then rewritten no longer resembles its first self.
// Others is as for Fate.
func (r *Renames) Find(path string, cited Pinned, others func() []Pinned) string {
	fate := r.Fate(Pinned{path, cited.Commit}, others)
	if fate.Removed {
		return fate.Next
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if staged := r.since(r.head).Renamed[path]; staged != "" {
		return staged
	}
	// A merge renamed it, or chose between two names, or the cite comes from a branch that had another name for it.
	renamed := r.since(cited.Commit).Renamed
	return cmp.Or(renamed[path], renamed[cited.Path])
}

// AddedSince lists files that the index has and a commit lacks. Do not change the list.
func (r *Renames) AddedSince(commit string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.since(commit).Added
}

// Pinned is a cited file, with the commit at which it was pinned, if that is known.
type Pinned struct{ Path, Commit string }

// Fate says what became of a file since it was pinned. If that takes git's help, the same help serves the files that others gives.
func (r *Renames) Fate(file Pinned, others func() []Pinned) Fate {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.catchUp()
	if r.lacks(file) {
		files := []Pinned{file}
		if others != nil {
			files = append(files, others()...)
		}
		r.learn(files)
	}
	return r.known.Fates[file.Path]
}

// lacks reports whether no walk has yet followed a file back to its pin.
func (r *Renames) lacks(file Pinned) bool {
	_, asked := r.known.Fates[file.Path]
	return !asked || !r.known.Floor.serves(file.Commit)
}

// Known gives the fate of a path as far as an earlier walk found it.
func (r *Renames) Known(path string) Fate {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.catchUp()
	return r.known.Fates[path]
}

// Expect finds the fates of many files in one walk.
func (r *Renames) Expect(files []Pinned) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.catchUp()
	if slices.ContainsFunc(files, r.lacks) {
		r.learn(files)
	}
}

func (r *Renames) learn(files []Pinned) {
	var paths, pins []string
	for _, file := range files {
		paths = append(paths, file.Path)
		pins = append(pins, file.Commit)
	}
	if r.known.Floor.lower(r.repo, pins) {
		clear(r.known.Fates)
		clear(r.known.Written)
	}
	for len(paths) > 0 {
		paths = slices.DeleteFunc(paths, func(path string) bool {
			_, asked := r.known.Fates[path]
			return asked
		})
		fates, _, _ := r.walk(r.known.Floor.since(r.head), paths) // What cannot be read of history shows no renames.
		var next []string
		for _, path := range paths {
			r.known.Fates[path] = fates[path]
			// Files that were renamed together are often renamed together again.
			if to := fates[path].Next; to != "" && r.missing(to) {
				next = append(next, to)
			}
		}
		paths = next
	}
	r.save()
}

func (r *Renames) missing(path string) bool {
	_, err := disk.Lstat(r.repo.Work + "/" + path)
	return err != nil
}

// Written lists the files that a commit of a fate added or changed. Do not change the list.
func (r *Renames) Written(commit string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.known.Written[commit]
}

// Writing lists the commits of a fate that added or changed another file.
func (r *Renames) Writing(fate Fate, other string) []string {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(fate.Commits), func(commit string) bool { return !slices.Contains(r.known.Written[commit], other) })
}

// Remember gives the answer to a question that names all that it depends on. The first call works it out.
func (r *Renames) Remember(question string, answer func() bool) bool {
	r.mu.Lock()
	known, asked := r.known.Answers[question]
	r.mu.Unlock()
	if asked {
		return known
	}
	known = answer()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.known.Answers[question] = known
	r.unsaved = true
	if time.Since(r.savedAt) > saveEvery {
		r.save()
	}
	return known
}

// catchUp brings the fates up to HEAD, and forgets those that rest on a commit that HEAD lacks.
func (r *Renames) catchUp() {
	k := &r.known
	if k.Walked == r.head {
		return
	}
	newer, undone, err := r.walk(k.Walked+"..."+r.head, slices.Collect(maps.Keys(k.Fates)))
	if err != nil {
		clear(k.Fates)
		clear(newer)
	}
	for path, fate := range newer {
		fate.Commits = append(fate.Commits, k.Fates[path].Commits...)
		fate.Commits = fate.Commits[:min(len(fate.Commits), maxCommitsKept)]
		fate.Outcome = cmp.Or(fate.Outcome, k.Fates[path].Outcome)
		k.Fates[path] = fate
	}
	for _, path := range undone {
		delete(k.Fates, path)
	}
	used := map[string]bool{}
	for _, fate := range k.Fates {
		for _, commit := range fate.Commits {
			used[commit] = true
		}
	}
	maps.DeleteFunc(k.Written, func(commit string, _ []string) bool { return !used[commit] })
	k.Walked = r.head
	r.save()
}

// walk reads, in one process, the commits of a range that changed any of the paths. Undone are the paths
// that were changed on the left side of a range such as old...new.
func (r *Renames) walk(commits string, paths []string) (fates map[string]Fate, undone []string, err error) {
	wanted := map[string]bool{}
	input := bytes.NewBufferString(commits + "\n--\n")
	for _, path := range paths {
		if !strings.ContainsAny(path, "\r\n") {
			wanted[path] = true
			input.WriteString(path + "\n")
		}
	}
	if len(wanted) == 0 {
		return nil, nil, nil
	}
	// Without --full-history, the commits that git gives for one path depend on the other paths.
	command := r.repo.Command("--literal-pathspecs", "-c", "log.follow=false", "log", "--stdin", "-z", "--root", "--no-merges", "--date-order", "--full-history",
		"--left-right", "--full-diff", "--relative", "--find-renames", "--name-status", "--format=%m%H")
	command.Stdin = input
	out, err := command.Output() // A partial clone gives the latest commits, and fails at the first file that it lacks.
	fates = map[string]Fate{}
	for _, commit := range parseLog(string(out)) {
		for _, change := range commit.changes {
			for _, path := range slices.Compact([]string{change.from, change.to}) {
				if !wanted[path] {
					continue
				}
				if commit.left {
					undone = append(undone, path)
					continue
				}
				fate := fates[path]
				fate.Outcome = cmp.Or(fate.Outcome, change.outcomeFor(path))
				if len(fate.Commits) < maxCommitsKept {
					fate.Commits = append(fate.Commits, commit.id)
					if !change.added { // Nothing left a file in the commit that created it.
						r.known.Written[commit.id] = commit.written
					}
				}
				fates[path] = fate
			}
		}
	}
	return fates, undone, err
}

// since compares a commit with the index. A commit that git does not have shows nothing.
func (r *Renames) since(commit string) difference {
	found, asked := r.known.Since[commit]
	if asked || !git.IsCommitID(commit) {
		return found
	}
	out, _ := r.repo.Run("diff-index", "--cached", "-z", "--find-renames", "--diff-filter=AR", "--name-status", "--relative", commit, "--")
	diff := parseLog(">\x00" + string(out))[0] // A log has such a list after each commit's mark.
	found = difference{Renamed: map[string]string{}, Added: diff.written}
	for _, change := range diff.changes {
		if !change.added {
			found.Renamed[change.from] = change.to
		}
	}
	r.known.Since[commit] = found
	r.save()
	return found
}

// Close saves the last answers. It does nothing on nil.
func (r *Renames) Close() {
	if r == nil {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsaved {
		r.save()
	}
}

func (r *Renames) save() {
	r.savedAt = time.Now()
	r.unsaved = false
	if data, err := json.Marshal(r.known); err == nil && r.file != "" {
		_ = disk.ReplaceDerived(r.file, data) // Without it, the next process asks git again.
	}
}
