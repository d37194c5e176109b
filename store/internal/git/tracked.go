package git

import (
	"bytes"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// Sparse reports whether this worktree may leave tracked files out.
func (r Repo) Sparse() bool {
	_, err := os.Stat(filepath.Join(r.Dir, "info", "sparse-checkout"))
	return r.Exists() && err == nil
}

// MayTrack says no, with no process, where the index cannot have a path that holds this text.
func (r Repo) MayTrack(text string) bool {
	index, err := os.ReadFile(filepath.Join(r.Dir, "index"))
	const versionAt, compressed = 7, 4
	if err != nil || len(index) <= versionAt {
		return false
	}
	// Version 4 shortens its paths, and a split index keeps them in another file.
	shared, _ := filepath.Glob(filepath.Join(r.Dir, "sharedindex.*"))
	return index[versionAt] >= compressed || len(shared) > 0 || bytes.Contains(index, []byte(text))
}

// Tracked lists the tracked files under some paths, or all of them, in order. Skipped are those that a sparse checkout leaves out.
func (r Repo) Tracked(under ...string) (files, skipped []string, err error) {
	entries, err := r.Fields(append([]string{"ls-files", "-z", "-t", "--"}, under...)...)
	for _, entry := range entries {
		tag, file, _ := strings.Cut(entry, " ")
		files = append(files, file)
		if tag == "S" {
			skipped = append(skipped, file)
		}
	}
	return files, skipped, err
}

// Removal is the files that one step took away from their places. An empty Commit stands for what is staged.
type Removal struct {
	Commit string
	At     time.Time
	Files  []string
}

// Removals lists the steps that removed or renamed files under some paths, the newest first. It looks no further back than a time, unless that is zero.
func (r Repo) Removals(under []string, since time.Time) ([]Removal, error) {
	list := []string{"-z", "--name-only", "--no-renames", "--diff-filter=D", "--relative"}
	staged, err := r.Fields(append(append([]string{"diff-index", "--cached"}, list...), "HEAD", "--")...)
	if err != nil {
		return nil, err
	}
	if !since.IsZero() {
		list = append(list, "--max-age="+strconv.FormatInt(since.Unix(), 10))
	}
	// No path starts with a slash, so that marks a commit.
	log := r.Command(append([]string{"--literal-pathspecs", "-c", "log.follow=false", "log", "--stdin", "--format=/%H %ct"}, list...)...)
	log.Stdin = strings.NewReader("HEAD\n--\n" + strings.Join(under, "\n") + "\n")
	out, err := log.Output()
	removals := []Removal{{Files: staged}}
	for field := range strings.SplitSeq(string(out), "\x00") {
		field = strings.TrimPrefix(field, "\n")
		if header, starts := strings.CutPrefix(field, "/"); starts {
			commit, at, _ := strings.Cut(header, " ")
			seconds, _ := strconv.ParseInt(at, 10, 64)
			removals = append(removals, Removal{Commit: commit, At: time.Unix(seconds, 0)})
		} else if last := &removals[len(removals)-1]; field != "" {
			last.Files = append(last.Files, field)
		}
	}
	return removals, err
}

// Renames maps the old name of each file that a removal renamed to its new one.
func (r Repo) Renames(removal Removal) (map[string]string, error) {
	compare := []string{"diff-index", "--cached", "HEAD"}
	if removal.Commit != "" {
		compare = []string{"diff-tree", "-r", "--no-commit-id", removal.Commit}
	}
	fields, err := r.Fields(append(compare, onlyRenames...)...)
	return renamesIn(fields), err
}

// onlyRenames makes a diff list what renamesIn reads.
var onlyRenames = []string{"-z", "--find-renames", "--diff-filter=R", "--name-status", "--relative", "--"}

func renamesIn(fields []string) map[string]string {
	renames := map[string]string{}
	for ; len(fields) >= 3; fields = fields[3:] {
		renames[fields[1]] = fields[2]
	}
	return renames
}

// ExistedBefore reports whether a path was there before a removal.
func (r Repo) ExistedBefore(removal Removal, path string) bool {
	before := "HEAD"
	if removal.Commit != "" {
		before = removal.Commit + "^"
	}
	_, err := r.Run("rev-parse", "--verify", "--quiet", before+":./"+path)
	return err == nil
}
