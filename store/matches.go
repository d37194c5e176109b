package store

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/paths"
)

// NamesAFile reports whether a pattern matches any file of the project, whether or not that may enter context.
func (v *Files) NamesAFile(pattern string) bool {
	anchor, wild := glob.Anchor(pattern)
	place := paths.Resolve(v.p.Root, path.Clean(anchor))
	// A pattern is matched by its spelling, also where the disk would take another.
	found := place.Err == nil && !place.Outside && place.Name == path.Clean(anchor)
	if found && wild {
		at := glob.Start(&glob.Pattern{Text: pattern})
		for part := range strings.FieldsFuncSeq(anchor, func(c rune) bool { return c == '/' }) {
			at = at.Enter(part)
		}
		found = v.anyUnder(path.Clean(anchor), at)
	}
	if found || !v.p.repo.Sparse() {
		return found
	}
	return slices.ContainsFunc(v.s.leftOut(), func(file string) bool { return glob.Match(pattern, file) })
}

func (v *Files) anyUnder(folder string, at glob.Position) bool {
	names := v.namesIn(folder)
	if slices.ContainsFunc(names.files, at.Selects) {
		return true
	}
	return slices.ContainsFunc(names.folders, func(below subfolder) bool {
		from := at
		if below.onlyByName {
			from = at.Spelt()
		}
		inside := from.Enter(below.name)
		return len(inside) > 0 && v.anyUnder(below.path, inside)
	})
}

// folderNames is a folder's listing.
type folderNames struct {
	files   []string
	folders []subfolder
}

type subfolder struct {
	name, path string
	onlyByName bool // Dependencies are entered only by a pattern that names them.
}

// namesIn lists a folder once, however many patterns pass through it.
func (v *Files) namesIn(folder string) folderNames {
	names, known := v.names[folder]
	if known {
		return names
	}
	entries, _ := os.ReadDir(v.p.Path(folder)) // One that cannot be read has none.
	for _, entry := range entries {
		if !entry.IsDir() {
			names.files = append(names.files, entry.Name())
			continue
		}
		rel := path.Join(folder, entry.Name())
		names.folders = append(names.folders, subfolder{entry.Name(), rel, paths.Protected(v.p.Root, entry.Name()) || rel == schemas.Folder})
	}
	v.names[folder] = names
	return names
}
