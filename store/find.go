package store

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// ErrNoProject means that no folder at or above the start is a project.
var ErrNoProject = errors.New("no project found")

// Find gives the nearest folder at or above start that has .cairn or .git.
// It never takes a home folder or the file system's root.
func Find(start string) (string, error) {
	dir, err := realDir(start)
	if err != nil {
		return "", err
	}
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	for at := dir; at != home && at != filepath.Dir(at); at = filepath.Dir(at) {
		for _, marker := range []string{schemas.Folder, ".git"} {
			if _, err := disk.Lstat(filepath.Join(at, marker)); err == nil {
				return at, nil
			}
		}
	}
	return "", fmt.Errorf("%w at or above %s: no folder has .cairn or .git, and a home folder or / is never taken by itself. Fix: run `cairn init` in the project's folder, or pass --project DIR, or `project` in the call", ErrNoProject, dir)
}

// Named gives the project for a folder that someone named: the one that holds it, or else the folder itself.
func Named(dir string) (string, error) {
	root, err := Find(dir)
	if errors.Is(err, ErrNoProject) {
		return realDir(dir)
	}
	return root, err
}

func realDir(dir string) (string, error) {
	resolved, err := filepath.Abs(dir)
	if err == nil {
		resolved, err = filepath.EvalSymlinks(resolved)
	}
	if err != nil {
		return "", schemas.BadInput("project", fmt.Sprintf("cannot open %q: %s", dir, disk.Cause(err)), "name the project's folder")
	}
	if stamp, err := disk.Lstat(resolved); err != nil || !stamp.Mode.IsDir() {
		return "", schemas.BadInput("project", fmt.Sprintf("%q is not a folder", dir), "name the project's folder")
	}
	return resolved, nil
}
