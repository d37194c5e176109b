package files

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/paths"
)

// linkLike covers a Windows junction, which is reported as irregular.
const linkLike = fs.ModeSymlink | fs.ModeIrregular

// walker lists the files that a matcher selects. What a symlink leads to inside
// the project is listed under its real path, since a command reads through the link.
type walker struct {
	repo git.Repo
	only map[string]bool // when set, the only files and folders that count

	group    errgroup.Group
	mu       sync.Mutex
	found    listing
	indirect bool // what was found depends on more than the folders' entries
	followed map[string]bool
}

// listing is the sorted names that a walk found.
type listing struct {
	names []string
	// folders were each stamped before they were read. There are none if their stamps cannot vouch for the names.
	folders []File
}

func walk(repo git.Repo, m *matcher, only map[string]bool) (listing, error) {
	w := &walker{repo: repo, only: only, followed: map[string]bool{}}
	w.group.SetLimit(runtime.GOMAXPROCS(0))
	w.group.Go(func() error { return w.folder("", m.start) })
	if err := w.group.Wait(); err != nil {
		return listing{}, err
	}
	if w.indirect {
		w.found.folders = nil
	}
	slices.Sort(w.found.names)
	slices.SortFunc(w.found.folders, byPath)
	return listing{slices.Compact(w.found.names), w.found.folders}, m.unmatched()
}

// descend hands a folder to an idle core, or walks it itself. A prefix is "" or ends with a slash.
func (w *walker) descend(prefix string, at glob.Position) error {
	if len(at) == 0 || w.group.TryGo(func() error { return w.folder(prefix, at) }) {
		return nil
	}
	return w.folder(prefix, at)
}

func (w *walker) folder(prefix string, at glob.Position) error {
	full := filepath.Join(w.repo.Work, prefix)
	stamp, _ := disk.Lstat(full) // If this fails, so does the read.
	entries, err := os.ReadDir(full)
	if err != nil && !disk.Absent(err) {
		return unreadable(prefix+".", err)
	}
	nested := prefix != "" && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" })
	indirect := nested && siblingWorktree(w.repo, prefix)
	if indirect {
		entries = nil
	}
	found := make([]string, 0, len(entries))
	for _, entry := range entries {
		name := entry.Name()
		here := at
		if bookkeeping(prefix, name) {
			here = at.Spelt()
		}
		switch {
		case w.only != nil && !w.only[prefix+name]:
		case entry.IsDir():
			err = w.descend(prefix+name+"/", here.Enter(name))
		case entry.Type()&linkLike != 0:
			indirect = indirect || len(here.Enter(name)) > 0
			found, err = w.link(found, prefix, name, here)
		case here.Selects(name):
			found = append(found, prefix+name)
		}
		if err != nil {
			return err
		}
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.found.names = append(w.found.names, found...)
	w.indirect = w.indirect || indirect
	w.found.folders = append(w.found.folders, File{Path: path.Clean(prefix), Stamp: stamp})
	return nil
}

func (w *walker) link(found []string, prefix, name string, at glob.Position) ([]string, error) {
	inside := at.Enter(name)
	if len(inside) == 0 {
		return found, nil
	}
	place := paths.Resolve(w.repo.Work, prefix+name)
	switch {
	case place.Outside || place.Err != nil:
		// Only its text counts, which is not what someone who names it wants: that glob finds nothing.
		if at.Wild().Selects(name) {
			found = append(found, prefix+name)
		}
		return found, nil
	case w.only != nil && !w.only[place.Real] || !place.Stamp.Mode.IsDir():
		if at.Selects(name) {
			found = append(found, prefix+name)
			if w.only == nil || w.only[place.Real] {
				found = append(found, place.Real)
			}
		}
		return found, nil
	}

	visit := place.Real + "\x00" + inside.Key()
	w.mu.Lock()
	again := w.followed[visit]
	w.followed[visit] = true
	w.mu.Unlock()
	found = append(found, prefix+name)
	if again {
		return found, nil
	}
	return found, w.descend(strings.TrimPrefix(place.Real+"/", "./"), inside)
}

// bookkeeping reports whether an entry is git's or Cairn's own, which no wildcard selects.
func bookkeeping(prefix, name string) bool {
	if name[0] != '.' {
		return name == "local" && prefix == schemas.Folder+"/"
	}
	return name == ".git" || name == schemas.Folder && prefix == "" || strings.HasPrefix(name, disk.TempPrefix)
}

// siblingWorktree reports whether a folder is another worktree of the same repository, where other work goes on.
func siblingWorktree(repo git.Repo, folder string) bool {
	nested := git.Discover(filepath.Join(repo.Work, folder))
	return repo.Exists() && nested.CommonDir == repo.CommonDir && nested.Dir != repo.Dir
}
