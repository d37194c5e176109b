package projects

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/store"
)

// amongRoots gives the projects that a client's roots lie in, and that the server may serve.
func (s *Set) amongRoots(roots []string) (found []string) {
	for _, uri := range roots {
		dir := folderOf(uri)
		root, err := store.Named(dir)
		if err == nil && filepath.IsAbs(dir) && !tooWide(root) && (!s.Bound() || s.serves(root)) && !slices.Contains(found, root) {
			found = append(found, root)
		}
	}
	return found
}

// tooWide reports whether a folder is the user's home or a file system's root, which only a person may choose.
func tooWide(dir string) bool {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	return dir == home || dir == filepath.Dir(dir)
}

// folderOf takes a file URI, or the bare path that some clients send for one.
func folderOf(uri string) string {
	parsed, err := url.Parse(uri)
	if err != nil || parsed.Scheme != "file" {
		return uri
	}
	if drive := strings.TrimPrefix(parsed.Path, "/"); filepath.VolumeName(drive) != "" {
		return filepath.FromSlash(drive)
	}
	return filepath.FromSlash(parsed.Path)
}
