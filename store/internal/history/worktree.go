package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
)

// The names of the folders that hold each worktree's history.
const (
	mainName     = "main"
	linkedPrefix = "worktree-"
	retiredName  = "retired"
)

// Worktree is the history of one worktree, beside its files.
type Worktree struct {
	Store
	Repo git.Repo
	// Private reports whether .cairn ignores itself in git. It is asked only about a file that is gone.
	Private func() bool
}

// In gives the history that a folder holds for a project with no linked worktrees.
func In(folder string) Store { return Store{Dir: filepath.Join(folder, "history", mainName)} }

// Of gives a worktree's history in the folder that all worktrees share. It goes by git's name for the worktree, which a move keeps.
func Of(shared string, repo git.Repo) Worktree {
	store := In(shared)
	if repo.Dir != repo.CommonDir {
		store.Dir = filepath.Join(filepath.Dir(store.Dir), linkedPrefix+filepath.Base(repo.Dir))
	}
	return Worktree{Store: store, Repo: repo}
}

// Name is git's name for the worktree whose history this is.
func (s Store) Name() string { return strings.TrimPrefix(filepath.Base(s.Dir), linkedPrefix) }

func storesIn(dir string) []Store {
	entries, _ := os.ReadDir(dir) // What cannot be listed is reported when this worktree's own history is read.
	var stores []Store
	for _, entry := range entries {
		if entry.IsDir() && entry.Name() != retiredName {
			stores = append(stores, Store{Dir: filepath.Join(dir, entry.Name())})
		}
	}
	return stores
}

// All lists the histories of every worktree that the repository has or had, this one first.
func (w Worktree) All() []Store {
	all := []Store{w.Store}
	parent := filepath.Dir(w.Dir)
	for _, store := range append(storesIn(parent), storesIn(filepath.Join(parent, retiredName))...) {
		if store != w.Store {
			all = append(all, store)
		}
	}
	return all
}

// Siblings lists the histories that other worktrees still write to.
func (w Worktree) Siblings() []Store {
	removed := w.removed()
	return slices.DeleteFunc(storesIn(filepath.Dir(w.Dir)), func(store Store) bool { return store == w.Store || slices.Contains(removed, store) })
}

// removed lists the histories whose worktree is gone, by git's hand or by deleting its folder.
func (w Worktree) removed() []Store {
	var removed []Store
	for _, store := range storesIn(filepath.Dir(w.Dir)) {
		if store == w.Store || !strings.HasPrefix(filepath.Base(store.Dir), linkedPrefix) {
			continue
		}
		pointer, err := os.ReadFile(filepath.Join(w.registration(store), "gitdir"))
		if err == nil {
			target := strings.TrimSpace(string(pointer))
			if !filepath.IsAbs(target) {
				target = filepath.Join(w.registration(store), target)
			}
			_, err = disk.Lstat(target)
		}
		if disk.Absent(err) {
			removed = append(removed, store)
		}
	}
	return removed
}

func (w Worktree) registration(store Store) string {
	return filepath.Join(w.Repo.CommonDir, "worktrees", store.Name())
}

// retire moves a history that holds no lost work out of the way of later searches, once git has forgotten its worktree.
func (w Worktree) retire(store Store) {
	if _, err := disk.Lstat(w.registration(store)); !disk.Absent(err) {
		return
	}
	retired := filepath.Join(filepath.Dir(store.Dir), retiredName)
	if disk.MakeDir(retired) == nil {
		_ = os.Rename(store.Dir, filepath.Join(retired, fmt.Sprintf("%s.%d", filepath.Base(store.Dir), time.Now().UnixMilli())))
	}
}
