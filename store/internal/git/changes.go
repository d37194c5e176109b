package git

import (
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
func (r Repo) Changed(base string) ([]string, error) {
	compare := []string{"diff", "-z", "--name-only", "--no-renames", "--no-ext-diff", "--relative", "--ignore-submodules=none", base, "--", notRecords}
	switch {
	case base == "":
		compare = []string{"ls-files", "-z", "--", notRecords}
	case !IsCommitID(base):
		return nil, fmt.Errorf("%q is not a commit id", base)
	}
	var tracked, untracked, hidden []string
	var group errgroup.Group
	group.Go(func() (err error) {
		tracked, err = r.Fields(compare...)
		return err
	})
	group.Go(func() (err error) {
		untracked, err = r.Fields("ls-files", "-z", "--others", "--exclude-standard", "--", notRecords)
		return err
	})
	group.Go(func() (err error) {
		hidden, err = r.hiddenEdits()
		return err
	})
	if err := group.Wait(); err != nil {
		return nil, err
	}
	tracked = append(tracked, hidden...)
	for _, path := range untracked {
		path, nested := strings.CutSuffix(path, "/") // A nested repository is listed as a folder.
		isThere := func(sibling Repo) bool { return sibling.Top == filepath.Join(r.Work, path) }
		if !nested || !slices.ContainsFunc(r.Siblings(), isThere) {
			tracked = append(tracked, path)
		}
	}
	slices.Sort(tracked)
	return slices.Compact(tracked), nil
}

// Subjects gives the short id and subject of the newest commits after from, up to to.
func (r Repo) Subjects(from, to string, limit int) ([]string, error) {
	if !IsCommitID(from) || !IsCommitID(to) {
		return nil, nil
	}
	return r.Fields("log", "-z", "--format=%h %s", "--max-count="+strconv.Itoa(limit), from+".."+to, "--")
}
