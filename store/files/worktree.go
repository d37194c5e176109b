package files

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
)

// fromWorktree selects among the files that git tracks or does not ignore.
func (s *scan) fromWorktree(m *matcher) ([]File, error) {
	if !s.repo.Exists() {
		return nil, errors.New("its files are to come from the git worktree, and the project is in none")
	}
	var names []string
	var listing errgroup.Group
	listing.Go(func() (err error) {
		names, err = listed(s.repo, "")
		return err
	})
	known := s.known()
	if err := listing.Wait(); err != nil {
		return nil, err
	}
	files, err := s.stampNames(names, known.Files)
	if err == nil {
		files, err = s.withSubmodules(files)
	}
	if err != nil || !m.excludes && !m.declared() {
		return files, err
	}
	found, err := walk(s.repo, m, withFolders(files))
	if err != nil {
		return nil, err
	}
	if files, err = s.stampNames(found.names, files); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(files, func(file File) bool { return file.Stamp.Mode.IsDir() }), nil
}

// listed gives what git tracks or does not ignore in one repository. A submodule is one entry.
func listed(repo git.Repo, prefix string, pathspecs ...string) ([]string, error) {
	repo.Work = filepath.Join(repo.Work, prefix)
	out, err := repo.Run(append([]string{"ls-files", "-z", "--cached", "--others", "--exclude-standard", "--"}, pathspecs...)...)
	if err != nil {
		return nil, fmt.Errorf("the worktree's files cannot be listed: %w", err)
	}
	text := string(out)
	names := make([]string, 0, strings.Count(text, "\x00"))
	for name := range strings.SplitSeq(text, "\x00") {
		name = prefix + strings.TrimSuffix(name, "/")
		if name != prefix && !strings.HasPrefix(name, schemas.Folder+"/") && !strings.HasPrefix(name, disk.TempPrefix) {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

// withSubmodules replaces each folder among the files with the files of the repository in it.
func (s *scan) withSubmodules(files []File) ([]File, error) {
	var nested []File
	for _, file := range files {
		if !file.Stamp.Mode.IsDir() {
			continue
		}
		if _, err := disk.LstatIn(s.root, file.Path+"/.git"); err != nil || siblingWorktree(s.repo, file.Path) {
			continue
		}
		names, err := listed(s.repo, file.Path+"/")
		if err != nil {
			return nil, err
		}
		inner, err := s.stampNames(names, nil)
		if err == nil {
			inner, err = s.withSubmodules(inner)
		}
		if err != nil {
			return nil, err
		}
		nested = append(nested, inner...)
	}
	files = slices.DeleteFunc(files, func(file File) bool { return file.Stamp.Mode.IsDir() })
	if len(nested) > 0 {
		files = append(files, nested...)
		slices.SortFunc(files, byPath)
		files = slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path })
	}
	return files, nil
}

// withFolders is the set of the files' paths and of the folders above them.
func withFolders(files []File) map[string]bool {
	set := make(map[string]bool, len(files))
	for _, file := range files {
		for name := file.Path; !set[name]; name = path.Dir(name) {
			set[name] = true
		}
	}
	return set
}
