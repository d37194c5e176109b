package cite

import (
	"encoding/json"
	"strings"
	"sync"

	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
)

const maxRenamesFile = 8 << 20

// Renames is what git has said of where missing files went, for one HEAD and one state of its
// index: a rename counts only once git has seen it. It is safe for concurrent use.
type Renames struct {
	repo git.Repo
	file string // where the next process finds the answers, or ""

	mu    sync.Mutex
	known knownRenames
}

// GitPosition is all that the renames depend on.
type GitPosition struct {
	Head  string     `json:"head"`
	Index disk.Stamp `json:"index"`
}

type knownRenames struct {
	GitPosition
	// LastTouched maps a path to the last commit before HEAD that changed or removed it, or to "".
	LastTouched map[string]string `json:"lastTouched"`
	// InCommit maps a commit to the renames that it made; Since, to those between it and the index.
	InCommit map[string]map[string]string `json:"inCommit"`
	Since    map[string]map[string]string `json:"since"`
	// Cited maps each renamed file that a note cites to its present name. It is nil until it is asked for.
	Cited map[string]string `json:"cited"`
}

// LoadRenames takes from the file whatever still holds at this position.
func LoadRenames(repo git.Repo, at GitPosition, file string) *Renames {
	var known knownRenames
	if data, err := disk.Load(file, maxRenamesFile); err != nil || json.Unmarshal(data, &known) != nil {
		known = knownRenames{}
	}
	if known.Head != at.Head || known.LastTouched == nil || known.InCommit == nil {
		known = knownRenames{LastTouched: map[string]string{}, InCommit: map[string]map[string]string{}}
	}
	if known.GitPosition != at || known.Since == nil {
		known.GitPosition = at
		known.Since = map[string]map[string]string{}
		known.Cited = nil
	}
	return &Renames{repo: repo, file: file, known: known}
}

// Find gives the next name of a file that is missing, or "". PinnedAt is a commit that had the file, if known.
func (r *Renames) Find(path, pinnedAt string) string {
	r.mu.Lock()
	defer r.mu.Unlock()
	before := r.known.size()
	next := r.known.next(r.repo, path, pinnedAt)
	if r.known.size() != before {
		r.save()
	}
	return next
}

// Cited gives the renames of the files that notes cite. The first call works them out with find, which may call Find.
func (r *Renames) Cited(find func() map[string]string) map[string]string {
	r.mu.Lock()
	cited := r.known.Cited
	r.mu.Unlock()
	if cited != nil {
		return cited
	}
	cited = find()
	r.mu.Lock()
	defer r.mu.Unlock()
	r.known.Cited = cited
	r.save()
	return cited
}

func (r *Renames) save() {
	if data, err := json.Marshal(r.known); err == nil && r.file != "" {
		_ = disk.ReplaceDerived(r.file, data) // Without it, the next process asks git again.
	}
}

func (k *knownRenames) size() int { return len(k.LastTouched) + len(k.InCommit) + len(k.Since) }

// next goes commit by commit where it can: a file that was renamed and then rewritten no longer resembles its first self.
func (k *knownRenames) next(repo git.Repo, path, pinnedAt string) string {
	if staged := renamesOf(k.Since, repo, k.Head, "diff-index", "--cached")[path]; staged != "" {
		return staged
	}
	commit, asked := k.LastTouched[path]
	if !asked {
		out, _ := repo.Run("--literal-pathspecs", "rev-list", "--max-count=1", k.Head, "--", path)
		commit = strings.TrimSpace(string(out))
		k.LastTouched[path] = commit
	}
	if commit != "" {
		return renamesOf(k.InCommit, repo, commit, "diff-tree", "-r", "-m", "--no-commit-id")[path]
	}
	// This branch never had the name: the cite may come from one that renamed the file.
	return renamesOf(k.Since, repo, pinnedAt, "diff-index", "--cached")[path]
}

// renamesOf runs one of git's comparisons on a commit, once. A commit that git does not have shows no renames.
func renamesOf(known map[string]map[string]string, repo git.Repo, commit string, compare ...string) map[string]string {
	renames, asked := known[commit]
	if asked || !git.IsCommitID(commit) {
		return renames
	}
	fields, _ := repo.Fields(append(compare, "-z", "--find-renames", "--diff-filter=R", "--name-status", "--relative", commit, "--")...)
	renames = map[string]string{}
	for ; len(fields) >= 3; fields = fields[3:] {
		renames[fields[1]] = fields[2]
	}
	known[commit] = renames
	return renames
}
