package store

import (
	"os"
	"path"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/paths"
)

// peeksBeforeListing is how many paths a call looks up one by one. Past that it lists their folders, which needs no call for each file.
const peeksBeforeListing = 256

// peeked is what Peek has found so far.
type peeked struct {
	single  map[string]schemas.FileState
	folders map[string]map[string]listedFile
}

// listedFile is a regular file in a folder's listing.
type listedFile struct {
	judged bool
	denied string
}

// Peek says what is at a project path without opening it, so it gives no size, digest or fault.
// Unlike File, it also tells whether a path that may not enter context is a file or a folder.
func (v *Files) Peek(given string) schemas.FileState {
	state, known := v.peeked.single[given]
	if known {
		return state
	}
	if len(v.peeked.single) >= peeksBeforeListing {
		state, known = v.peekListed(given)
	}
	if !known {
		state = v.peekSingle(given)
		v.peeked.single[given] = state
	}
	return state
}

func (v *Files) peekSingle(given string) schemas.FileState {
	rel, inside := paths.Relative(v.p.Root, given)
	if !inside {
		return schemas.FileState{Denied: schemas.DeniedOutside}
	}
	place, denied := v.place(rel)
	if denied != "" {
		return schemas.FileState{Exists: !place.Outside && place.Err == nil, Dir: place.Stamp.Mode.IsDir(), Denied: denied}
	}
	return schemas.FileState{Exists: !disk.Absent(place.Err), Dir: place.Stamp.Mode.IsDir(), Real: place.Real}
}

// peekListed answers for a regular file that is spelt as the disk spells it, with no symlink on its way.
func (v *Files) peekListed(given string) (state schemas.FileState, known bool) {
	folder, name := path.Split(given)
	files, known := v.peeked.folders[folder]
	if !known {
		files = v.regularFiles(path.Clean(folder))
		v.peeked.folders[folder] = files
	}
	file, known := files[name]
	if !known {
		return state, false
	}
	if !file.judged {
		rel, inside := paths.Relative(v.p.Root, given)
		if !inside || rel != given {
			return state, false
		}
		file = listedFile{judged: true, denied: v.excluded(rel, false)}
		files[name] = file
	}
	if file.denied != "" {
		return schemas.FileState{Exists: true, Denied: file.denied}, true
	}
	return schemas.FileState{Exists: true, Real: given}, true
}

// regularFiles is empty for a folder that cannot be listed, or that is reached by another name than its own.
func (v *Files) regularFiles(folder string) map[string]listedFile {
	rel, inside := paths.Relative(v.p.Root, folder)
	if !inside || rel != folder {
		return nil
	}
	place := paths.Resolve(v.p.Root, folder)
	if place.Name != folder || place.Real != folder || !place.Stamp.Mode.IsDir() {
		return nil
	}
	opened, err := os.Open(v.p.Path(folder))
	if err != nil {
		return nil
	}
	defer opened.Close()
	entries, _ := opened.ReadDir(-1) // What is missed is looked up by itself.
	files := make(map[string]listedFile, len(entries))
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			files[entry.Name()] = listedFile{}
		}
	}
	return files
}
