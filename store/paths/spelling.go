package paths

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/unicode/norm"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// foldersKept bounds each of the two caches below.
const foldersKept = 4096

var (
	foldingRoots disk.Cache[string, bool]
	listings     disk.Cache[listingKey, []string]
)

type listingKey struct {
	folder string
	stamp  disk.Stamp
}

// FoldsCase reports whether a file under root may also open by another name than its own.
// Linux has such folders too: a Windows drive under WSL, or a Mac's folder in a container.
func FoldsCase(root string) bool {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return true
	}
	if folds, known := foldingRoots.Get(root); known {
		return folds
	}
	for _, marker := range []string{".git", schemas.Folder} {
		own, err := os.Lstat(filepath.Join(root, marker))
		if err != nil {
			continue
		}
		other, err := os.Lstat(filepath.Join(root, strings.ToUpper(marker)))
		folds := err == nil && own.Mode() == other.Mode()
		foldingRoots.Put(root, folds, 1, foldersKept)
		return folds
	}
	return false
}

// ownName gives the name under which a folder lists the entry that name opens.
func ownName(folder, name string) string {
	return pickName(listing(folder), name, func(entry string) bool {
		opened, err := os.Lstat(filepath.Join(folder, name))
		listed, listedErr := os.Lstat(filepath.Join(folder, entry))
		return err == nil && listedErr == nil && os.SameFile(opened, listed)
	})
}

// pickName chooses among sorted entries. It goes by spelling first, since hard links are one file under unrelated names.
// Only the file's identity can explain a short name such as ENV~1.
func pickName(entries []string, name string, sameFile func(entry string) bool) string {
	if _, listed := slices.BinarySearch(entries, name); listed {
		return name
	}
	spelt := norm.NFC.String(strings.TrimRight(name, ". "))
	at := slices.IndexFunc(entries, func(entry string) bool { return strings.EqualFold(norm.NFC.String(entry), spelt) })
	if at < 0 {
		at = slices.IndexFunc(entries, sameFile)
	}
	if at < 0 {
		return name
	}
	return entries[at]
}

// listing gives a folder's names, sorted. One that cannot be read has none.
func listing(folder string) []string {
	taken := time.Now()
	stamp, _ := disk.Lstat(folder)
	key := listingKey{folder, stamp}
	names, known := listings.Get(key)
	if known {
		return names
	}
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if err == nil && stamp.Mode.IsDir() && stamp.SettledAt(taken) {
		listings.Put(key, names, 1, foldersKept)
	}
	return names
}

// futureName is the name that a file will have once it is created. Windows drops final dots and spaces.
func futureName(rel string) string {
	if runtime.GOOS != "windows" {
		return rel
	}
	parts := strings.Split(rel, "/")
	for i, part := range parts {
		if trimmed := strings.TrimRight(part, ". "); trimmed != "" {
			parts[i] = trimmed
		}
	}
	return strings.Join(parts, "/")
}
