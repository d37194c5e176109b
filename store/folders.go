package store

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/disk"
)

// maxFolderEntries keeps a task whose target is a whole tree from slowing each of its calls.
const maxFolderEntries = 256

// FolderDigest identifies the files under a folder that may enter context.
// It is empty for a folder with more than maxFolderEntries.
func (v *Files) FolderDigest(folder string) string {
	var files []string
	queue := []string{v.File(folder).Real}
	for seen := 0; len(queue) > 0; queue = queue[1:] {
		entries, err := disk.List(v.p.Path(queue[0]))
		seen += len(entries)
		if err != nil || seen > maxFolderEntries {
			return ""
		}
		for _, entry := range entries {
			rel := path.Join(queue[0], entry.Name)
			switch mode := entry.Stamp.Mode; {
			case rel == schemas.Folder || v.excluded(rel, mode.IsDir()) != "":
			case mode.IsDir():
				queue = append(queue, rel)
			case mode.IsRegular():
				digest, _ := v.digest(rel, entry.Stamp) // An unreadable file counts by its name.
				files = append(files, rel+"\x00"+digest)
			}
		}
	}
	slices.Sort(files)
	return schemas.DigestBytes([]byte(strings.Join(files, "\n")))
}

// DottedFolders lists the folders that a pattern names or leads into, and whose names have an extension.
func (v *Files) DottedFolders(pattern string) []string {
	found, known := v.dotted[pattern]
	if known {
		return found
	}
	var walk func(folder string, at glob.Position)
	walk = func(folder string, at glob.Position) {
		entries, _ := os.ReadDir(v.p.Path(folder)) // One that cannot be read has none.
		for _, entry := range entries {
			if !entry.IsDir() {
				continue
			}
			rel := path.Join(folder, entry.Name())
			inside := at.Enter(entry.Name())
			if len(inside) == 0 || rel == schemas.Folder || v.excluded(rel, true) != "" {
				continue
			}
			if path.Ext(rel) != "" {
				found = append(found, rel)
			}
			walk(rel, inside)
		}
	}
	walk(".", glob.Start(&glob.Pattern{Text: pattern}))
	v.dotted[pattern] = found
	return found
}
