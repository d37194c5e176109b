package files

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/paths"
)

// This file finds the files that count beside a selection. Some lie outside the project's folder, so they
// are scanned from the top of the worktree. FromProject then names them as the project would.

// worktree is the whole of the worktree that a project lies in.
type worktree struct {
	git.Repo        // its Work is the top
	prefix   string // the project's folder in it, or ""
}

func worktreeOf(repo git.Repo) worktree {
	if !repo.Exists() {
		return worktree{Repo: repo}
	}
	prefix := repo.Prefix()
	repo.Work = repo.Top
	return worktree{repo, prefix}
}

// fromProject renames a path of the worktree, with ../ where it lies outside the project.
func (w worktree) fromProject(name string) string {
	if w.prefix == "" {
		return name
	}
	rel, _ := filepath.Rel(w.prefix, name) // Both start at one folder.
	return filepath.ToSlash(rel)
}

// leavesOut reports whether a file of the worktree is Cairn's own, or excluded. Only a glob that starts
// with ** reaches outside the project.
func (w worktree) leavesOut(exclude []string, name string) bool {
	if strings.Contains("/"+name, "/"+schemas.Folder+"/") || strings.HasPrefix(path.Base(name), disk.TempPrefix) {
		return true
	}
	name = w.fromProject(name)
	outside := strings.HasPrefix(name, "../")
	return slices.ContainsFunc(exclude, func(pattern string) bool {
		return (!outside || strings.HasPrefix(pattern, "**/")) && glob.Match(pattern, name)
	})
}

// FromProject joins a manifest of the project to one that ScanOutside or ScanImplied gave.
func FromProject(repo git.Repo, inside, fromTop *Manifest) *Manifest {
	w := worktreeOf(repo)
	files := slices.Clone(inside.Files)
	for _, file := range fromTop.Files {
		file.Path = w.fromProject(file.Path)
		files = append(files, file)
	}
	slices.SortFunc(files, byPath)
	return newManifest(files)
}

// ScanOutside gives the files that git does not ignore outside the folder of a project in a repository.
func ScanOutside(repo git.Repo, exclude []string, earlier func() *Manifest) (*Manifest, error) {
	w := worktreeOf(repo)
	return scanList(time.Now(), w.Repo, earlier, func(s *scan) ([]File, error) {
		files, err := s.unignored(":(exclude,literal)" + w.prefix)
		return slices.DeleteFunc(files, func(file File) bool { return w.leavesOut(exclude, file.Path) }), err
	})
}

// unignored stamps what git tracks or does not ignore under some pathspecs.
func (s *scan) unignored(pathspecs ...string) ([]File, error) {
	names, err := listed(s.repo, "", pathspecs...)
	if err != nil {
		return nil, err
	}
	files, err := s.stampNames(names, s.known().Files)
	if err != nil {
		return nil, err
	}
	return s.withSubmodules(files)
}

// ScanImplied gives the implied files that git does not ignore, and that are not among the inputs.
func ScanImplied(repo git.Repo, implied schemas.Implied, isInput func(string) bool, earlier func() *Manifest) (*Manifest, error) {
	w := worktreeOf(repo)
	counts := func(name string) bool { return !isInput(w.fromProject(name)) && !w.leavesOut(implied.Exclude, name) }
	named := slices.DeleteFunc(w.named(implied), func(name string) bool { return !counts(name) })
	if len(named)+len(implied.Globs) == 0 {
		return newManifest(nil), nil
	}
	wanted := func(name string) bool {
		rel := w.fromProject(name)
		matches := func(pattern string) bool { return glob.Match(pattern, rel) }
		return slices.Contains(named, name) || !strings.HasPrefix(rel, "../") && slices.ContainsFunc(implied.Globs, matches) && counts(name)
	}
	return scanList(time.Now(), w.Repo, earlier, func(s *scan) ([]File, error) {
		files, err := w.candidates(s, named, implied.Globs)
		if err != nil {
			return nil, err
		}
		return s.withLinkTargets(slices.DeleteFunc(files, func(file File) bool { return !wanted(file.Path) }), counts)
	})
}

// named gives the files that exist among those that are named outright, or by a name in a folder or above it.
func (w worktree) named(implied schemas.Implied) (names []string) {
	for _, file := range implied.Files {
		if !filepath.IsAbs(file) {
			file = path.Join(w.prefix, file)
		}
		name, inside := paths.Relative(w.Work, file)
		if !inside {
			continue
		}
		place := paths.Resolve(w.Work, name)
		if !place.Outside && place.Err == nil && place.Stamp.Mode.IsRegular() {
			names = append(names, name, place.Real)
		}
	}
	seen := map[string]bool{}
	for _, start := range implied.Folders {
		for folder := path.Join(w.prefix, start); filepath.IsLocal(folder) && !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			entries, _ := os.ReadDir(filepath.Join(w.Work, folder)) // A folder that a command may enter need not exist.
			for _, entry := range entries {
				if !entry.IsDir() && slices.ContainsFunc(implied.Names, func(name string) bool { return glob.Match(name, entry.Name()) }) {
					names = append(names, path.Join(folder, entry.Name()))
				}
			}
		}
	}
	return names
}

// candidates stamps the named files and at least all that the globs match, but for what git ignores.
func (w worktree) candidates(s *scan, named, globs []string) ([]File, error) {
	if !w.Exists() {
		names, err := matching(w.Repo, schemas.Selection{Include: globs})
		if err != nil {
			return nil, err
		}
		return s.stampFiles(slices.Compact(slices.Sorted(slices.Values(append(names, named...)))))
	}
	places := slices.Clone(named)
	for _, pattern := range globs {
		anchor, _ := glob.Anchor(pattern)
		places = append(places, path.Join(".", w.prefix, anchor))
	}
	for i, place := range places {
		places[i] = ":(literal)" + w.submoduleAround(place)
	}
	return s.unignored(places...)
}

// submoduleAround gives the submodule that holds a path, or else the path. Git lists nothing by a path inside one.
func (w worktree) submoduleAround(name string) string {
	for folder := path.Dir(name); folder != "."; folder = path.Dir(folder) {
		_, err := disk.Lstat(filepath.Join(w.Work, folder, ".git"))
		if err == nil {
			name = folder
		}
	}
	return name
}

// withLinkTargets adds the files that symlinks among them lead to, since a command reads through a link.
func (s *scan) withLinkTargets(files []File, counts func(string) bool) ([]File, error) {
	var targets []File
	for _, file := range files {
		if file.Stamp.Mode&fs.ModeSymlink == 0 {
			continue
		}
		place := paths.Resolve(s.repo.Work, file.Path)
		if !place.Outside && place.Err == nil && place.Stamp.Mode.IsRegular() && counts(place.Real) {
			targets = append(targets, File{Path: place.Real})
		}
	}
	err := s.stamp(targets)
	files = append(files, targets...)
	slices.SortStableFunc(files, byPath)
	return slices.CompactFunc(files, func(a, b File) bool { return a.Path == b.Path }), err
}

// ScanBeside gives the project's files that a selection includes, and that are not among the inputs.
func ScanBeside(repo git.Repo, selection schemas.Selection, isInput func(string) bool, earlier func() *Manifest) (*Manifest, error) {
	names, err := matching(repo, selection)
	names = slices.DeleteFunc(names, func(name string) bool { return isInput(name) || strings.HasPrefix(name, schemas.Folder+"/") })
	if err != nil || len(names) == 0 {
		return newManifest(nil), err
	}
	return scanList(time.Now(), repo, earlier, func(s *scan) ([]File, error) { return s.stampFiles(names) })
}

// matching lists what a selection includes on the disk. Here a glob may find nothing.
func matching(repo git.Repo, selection schemas.Selection) ([]string, error) {
	selection.Include = slices.DeleteFunc(slices.Clone(selection.Include), func(pattern string) bool {
		_, inside := paths.Relative(repo.Work, pattern)
		return !inside
	})
	m, err := compile(repo.Work, selection)
	if err != nil || !m.declared() {
		return nil, err
	}
	found, err := walk(repo, m, nil)
	if _, none := errors.AsType[*NoMatchError](err); none {
		err = nil
	}
	return found.names, err
}

// stampFiles stamps those of the sorted names that are files.
func (s *scan) stampFiles(names []string) ([]File, error) {
	files, err := s.stampNames(names, s.known().Files)
	return slices.DeleteFunc(files, func(file File) bool { return file.Stamp.Mode.IsDir() }), err
}
