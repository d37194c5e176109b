package store

import (
	"os"
	"path"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/paths"
)

// peeksBeforeListing is how many paths a call looks up one by one. Past that it lists their folders, which needs no call for each file.
const peeksBeforeListing = 256

// foldersAtOnce is how many folders are worth a goroutine.
const foldersAtOnce = 16

// peeked is what Peek has found so far.
type peeked struct {
	single  map[string]schemas.FileState
	folders map[string]listedFiles
	// expected are paths that are likely to be asked for, so that their folders can be listed on all cores.
	expected []string
}

// listedFiles has the names of a folder's regular files, each with why it may not enter context, or "".
type listedFiles map[string]string

// Peek says what is at a project path without opening it, so it gives no size, digest or fault.
// Unlike File, it also tells whether a path that may not enter context is a file or a folder.
func (v *Files) Peek(given string) schemas.FileState {
	if len(v.peeked.single) >= peeksBeforeListing {
		if state, listed := v.peekListed(given); listed {
			return state
		}
	}
	state, known := v.peeked.single[given]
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
		v.listFolders(append(v.peeked.expected, given))
		v.peeked.expected = nil
		files = v.peeked.folders[folder]
	}
	denied, known := files[name]
	if denied != "" {
		return schemas.FileState{Exists: true, Denied: denied}, true
	}
	return schemas.FileState{Exists: true, Real: given}, known
}

// listFolders lists the folders that hold some paths.
func (v *Files) listFolders(inside []string) {
	type listing struct {
		folder string
		files  listedFiles
	}
	var listings []listing
	for _, file := range inside {
		folder, _ := path.Split(file)
		if _, known := v.peeked.folders[folder]; !known {
			v.peeked.folders[folder] = nil
			listings = append(listings, listing{folder: folder})
		}
	}
	v.contextIgnored() // The goroutines then only read it.
	_ = disk.InBatches(listings, foldersAtOnce, func(batch []listing) error {
		for i := range batch {
			batch[i].files = v.regularFiles(batch[i].folder)
		}
		return nil
	})
	for _, listed := range listings {
		v.peeked.folders[listed.folder] = listed.files
	}
}

// regularFiles is empty for a folder that cannot be listed, or that is reached by another name than its own.
// Its prefix is "" or ends with a slash.
func (v *Files) regularFiles(prefix string) listedFiles {
	rel, inside := paths.Relative(v.p.Root, prefix+"file")
	if !inside || rel != prefix+"file" {
		return nil
	}
	folder := path.Clean(prefix)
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
	files := make(listedFiles, len(entries))
	for _, entry := range entries {
		// Relative would give a name with a backslash or outer spaces another meaning.
		name := entry.Name()
		if entry.Type().IsRegular() && name == strings.TrimSpace(name) && !strings.Contains(name, `\`) {
			files[name] = v.excluded(prefix+name, false)
		}
	}
	return files
}
