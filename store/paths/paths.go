// Package paths keeps paths inside the project, and knows which ones never enter context.
package paths

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/store/disk"
)

// Relative turns a path as people and agents write it into a clean,
// slash-separated one inside root. It gives false for one that is not inside.
func Relative(root, given string) (string, bool) {
	given = strings.ReplaceAll(strings.TrimSpace(given), `\`, "/")
	if filepath.IsAbs(given) {
		return fromAbsolute(root, filepath.Clean(given))
	}
	clean := path.Clean(given)
	driveLetter := len(clean) > 2 && clean[1] == ':' && clean[2] == '/'
	inside := !path.IsAbs(clean) && !driveLetter && !strings.HasPrefix(clean+"/", "../") && !strings.HasPrefix(clean, "~/")
	return clean, inside && !strings.ContainsRune(clean, 0)
}

// fromAbsolute also accepts a path that reaches root by another name: through a symlink, as /tmp does on macOS, or in another letter case.
func fromAbsolute(root, absolute string) (string, bool) {
	if rel, ok := under(root, absolute); ok {
		return rel, true
	}
	folder, missing := os.Stat(root)
	for top := absolute; missing == nil && top != filepath.Dir(top); top = filepath.Dir(top) {
		if other, err := os.Stat(top); err == nil && os.SameFile(folder, other) {
			return under(top, absolute)
		}
	}
	return absolute, false
}

func under(root, absolute string) (string, bool) {
	rel, err := filepath.Rel(root, absolute)
	return filepath.ToSlash(rel), err == nil && filepath.IsLocal(rel)
}

// Place is where a project path really is.
type Place struct {
	Name    string // the path with each part spelt as the disk spells it
	Real    string // that path once symlinks are followed
	Outside bool   // a symlink on the way leads out of the project, or nowhere
	Stamp   disk.Stamp
	Err     error // why it could not be stamped; see disk.Absent
}

// Resolve follows the symlinks in a clean relative path, whose last parts need not exist.
func Resolve(root, rel string) Place {
	place := Place{Name: ".", Real: "."}
	aliases := FoldsCase(root)
	for rest := rel; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		full := filepath.Join(root, place.Real, part)
		place.Stamp, place.Err = disk.Lstat(full)
		if place.Err != nil {
			absent := futureName(path.Join(part, rest))
			place.Name = path.Join(place.Name, absent)
			place.Real = path.Join(place.Real, absent)
			break
		}
		if aliases && part != "." {
			part = ownName(filepath.Dir(full), part)
		}
		place.Name = path.Join(place.Name, part)
		place.Real = path.Join(place.Real, part)
		// Windows reports a junction as irregular.
		if place.Stamp.Mode&(fs.ModeSymlink|fs.ModeIrregular) != 0 {
			target, err := filepath.EvalSymlinks(full)
			resolved, inside := under(root, target)
			if err != nil || !inside {
				return Place{Outside: true}
			}
			place.Real = resolved
			if aliases {
				place.Real = ownPath(root, resolved)
			}
			place.Stamp, place.Err = disk.Lstat(target)
		}
	}
	return place
}

// ownPath spells an existing path that has no symlink as the disk does.
func ownPath(root, rel string) string {
	own := "."
	for part := range strings.SplitSeq(rel, "/") {
		if part != "." {
			own = path.Join(own, ownName(filepath.Join(root, own), part))
		}
	}
	return own
}
