package git

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/cairn/cairn/schemas"
)

// notRecords spares git a look at every record.
const notRecords = ":(exclude)" + schemas.Folder

// Changed lists the project's files, .cairn aside, that differ from a commit, committed or
// not, with those that git neither tracks nor ignores. With no base it lists them all.
// Undiffed gives what Undiffed does, which is the same for every base.
func (r Repo) Changed(base string, undiffed func() ([]string, error)) ([]string, error) {
	compare := []string{"diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--relative", "--ignore-submodules=none", base, "--", notRecords}
	switch {
	case base == "":
		compare = []string{"ls-files", "-z", "--", notRecords}
	case !IsCommitID(base):
		return nil, fmt.Errorf("%q is not a commit id", base)
	}
	var tracked []string
	var group errgroup.Group
	group.Go(func() (err error) {
		tracked, err = r.Fields(compare...)
		return err
	})
	others, err := undiffed()
	if err := cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	tracked = append(tracked, others...)
	slices.Sort(tracked)
	return slices.Compact(tracked), nil
}

// Undiffed lists the changed files that git's diff leaves out: the untracked ones, and those that it was told not to look at.
func (r Repo) Undiffed() ([]string, error) {
	var hidden []string
	var group errgroup.Group
	group.Go(func() (err error) {
		hidden, err = r.hiddenEdits()
		return err
	})
	untracked, err := r.Fields("ls-files", "-z", "--others", "--exclude-standard", "--", notRecords)
	if err := cmp.Or(group.Wait(), err); err != nil {
		return nil, err
	}
	files := slices.Grow(hidden, len(untracked))
	for _, path := range untracked {
		path, nested := strings.CutSuffix(path, "/") // A nested repository is listed as a folder.
		isThere := func(sibling Repo) bool { return sibling.Top == filepath.Join(r.Work, path) }
		if !nested || !slices.ContainsFunc(r.Siblings(), isThere) {
			files = append(files, path)
		}
	}
	return files, nil
}

// Subjects gives the short id and subject of the newest commits after from, up to to.
func (r Repo) Subjects(from, to string, limit int) ([]string, error) {
	if !IsCommitID(from) || !IsCommitID(to) {
		return nil, nil
	}
	return r.Fields("log", "-z", "--format=%h %s", "--max-count="+strconv.Itoa(limit), from+".."+to, "--")
}
