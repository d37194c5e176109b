package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"unicode/utf8"

	"github.com/git-pkgs/gitignore"
	"golang.org/x/text/unicode/norm"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/paths"
	"github.com/cairn/cairn/store/secrets"
)

// Files is the project's own files, as far as they may enter context.
type Files struct {
	view
	files   map[string]schemas.FileState
	peeked  peeked
	dotted  map[string][]string
	names   map[string]folderNames
	ignored *gitignore.Matcher
}

const (
	ignoreFile = ".contextignored"
	// maxTextFile is the largest file that is read whole. A larger one is hashed as it is.
	maxTextFile = 8 << 20
)

// Clean turns a path as given into a project path, spelt as the disk spells it. Denied says why it may not enter context, if so.
func (v *Files) Clean(given string) (rel, denied string) {
	rel, inside := paths.Relative(v.p.Root, given)
	if !inside {
		return rel, schemas.DeniedOutside
	}
	place, denied := v.place(rel)
	return cmp.Or(place.Name, rel), denied
}

// cleanPattern is Clean for what may also be a glob, or a folder that is yet to be made.
func (v *Files) cleanPattern(field, given string) (rel, denied string, err error) {
	rel, denied = v.Clean(given)
	if denied != "" {
		return rel, denied, nil
	}
	// Only its slash tells a new folder such as new.pkg/ from a file.
	dottedFolder := strings.HasSuffix(strings.ReplaceAll(given, `\`, "/"), "/") && path.Ext(rel) != ""
	translated, foreign := glob.Translate(rel), glob.Foreign(rel)
	switch {
	case !dottedFolder && translated == rel && foreign == "" || v.p.Has(rel):
		return rel, "", nil
	case foreign != "":
		return "", "", schemas.BadInput(field, fmt.Sprintf("%q has the glob syntax %q, which is not supported", given, foreign), glob.ForeignFix)
	case dottedFolder:
		return translated + "/**", "", nil
	}
	return translated, "", nil
}

// CleanAll cleans the paths of one input field. It leaves out, and reports,
// those that are protected or ignored. One that leads outside is an error.
func (v *Files) CleanAll(field string, given []string) (kept []string, filtered []schemas.Filtered, err error) {
	seen := make(map[string]bool, len(given))
	for _, path := range given {
		if excess := glob.Excess(path); excess != "" {
			return nil, nil, schemas.BadInput(field, fmt.Sprintf("%.80q %s", path, excess), "give a shorter path, or use a wildcard")
		}
		rel, denied, err := v.cleanPattern(field, path)
		switch {
		case err != nil:
			return nil, nil, err
		case denied == schemas.DeniedOutside:
			return nil, nil, schemas.BadInput(field, fmt.Sprintf("%q leads outside the project, or through a dangling symlink", path), "give a path inside the project, relative to its root")
		case seen[rel] || strings.TrimSpace(path) == "":
		case denied != "":
			filtered = append(filtered, schemas.Filtered{Path: rel, Reason: denied})
		default:
			kept = append(kept, rel)
		}
		seen[rel] = true
	}
	return kept, filtered, nil
}

// File says what is at a project path now.
func (v *Files) File(path string) schemas.FileState {
	state, known := v.files[path]
	if !known {
		state = v.inspect(path)
		v.files[path] = state
	}
	return state
}

// Content gives a project file as UTF-8 with LF line ends. It refuses one that may not enter context.
func (v *Files) Content(path string) ([]byte, error) {
	state := v.File(path)
	switch {
	case state.Denied != "":
		return nil, errors.New("it is " + state.Denied)
	case !state.Exists:
		return nil, fs.ErrNotExist
	case state.Dir:
		return nil, errors.New("it is a folder")
	case state.Fault != "":
		return nil, errors.New(state.Fault)
	case state.Size > maxTextFile:
		return nil, &disk.TooLargeError{Size: state.Size, Limit: maxTextFile}
	}
	data, err := v.readInside(state.Real, state.Size)
	if err != nil {
		return nil, errors.New(disk.Cause(err))
	}
	text := disk.Text(data)
	if schemas.DigestBytes(text) != state.Digest {
		return nil, errors.New("it changed during this call")
	}
	return text, nil
}

// Deliverable gives a project file's text for a reply, with secrets redacted, if it is text of at most limit bytes.
func (v *Files) Deliverable(path string, limit int) (string, bool) {
	if v.File(path).Size > int64(limit) {
		return "", false
	}
	data, err := v.Content(path)
	if err != nil || !utf8.Valid(data) || bytes.IndexByte(data, 0) >= 0 {
		return "", false
	}
	text, _ := secrets.Redact(string(data))
	return text, true
}

func (v *Files) inspect(path string) schemas.FileState {
	rel, inside := paths.Relative(v.p.Root, path)
	if !inside {
		return schemas.FileState{Denied: schemas.DeniedOutside}
	}
	place, denied := v.place(rel)
	if denied != "" {
		return schemas.FileState{Denied: denied}
	}
	state := schemas.FileState{Exists: !disk.Absent(place.Err), Dir: place.Stamp.Mode.IsDir(), Size: place.Stamp.Size, Real: place.Real}
	err := place.Err
	switch {
	case err != nil || state.Dir:
	case !place.Stamp.Mode.IsRegular():
		err = disk.ErrNotRegular
	default:
		state.Digest, err = v.digest(place.Real, place.Stamp)
	}
	if err != nil && state.Exists {
		state.Fault = disk.Cause(err)
	}
	return state
}

func (v *Files) digest(rel string, stamp disk.Stamp) (string, error) {
	read := func() ([]byte, error) {
		if stamp.Size > maxTextFile {
			return v.p.hashLarge(rel, stamp)
		}
		return v.readInside(rel, stamp.Size)
	}
	return v.p.digests.Get(rel, stamp, read, func(data []byte) string { return schemas.DigestBytes(disk.Text(data)) })
}

// readInside reads through os.Root, so a symlink swapped in since the check still cannot lead out.
func (v *Files) readInside(rel string, size int64) ([]byte, error) {
	file, err := os.OpenInRoot(v.p.Root, rel)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return disk.ReadOpen(file, size, maxTextFile)
}

func (v *Files) place(rel string) (place paths.Place, denied string) {
	place = paths.Resolve(v.p.Root, rel)
	if place.Outside {
		return place, schemas.DeniedOutside
	}
	denied = v.excluded(place.Name, place.Stamp.Mode.IsDir())
	if denied == "" && place.Real != place.Name {
		denied = v.excluded(place.Real, place.Stamp.Mode.IsDir())
	}
	return place, denied
}

func (v *Files) excluded(rel string, isDir bool) (reason string) {
	switch {
	case paths.Protected(v.p.Root, rel):
		return schemas.DeniedProtected
	case rel != "." && v.contextIgnored().MatchPath(v.foldCase(rel), isDir):
		return schemas.DeniedIgnored
	}
	return ""
}

// foldCase follows the systems where another letter case opens the same file.
func (v *Files) foldCase(text string) string {
	if paths.FoldsCase(v.p.Root) {
		return norm.NFC.String(strings.ToLower(text))
	}
	return text
}

func (v *Files) contextIgnored() *gitignore.Matcher {
	if v.ignored != nil {
		return v.ignored
	}
	compile := func(data []byte) *gitignore.Matcher {
		matcher := gitignore.New("")
		// Git would read lines that end in a bare CR as one pattern, and protect nothing.
		matcher.AddPatterns([]byte(v.foldCase(strings.ReplaceAll(string(disk.Text(data)), "\r", "\n"))), "")
		return matcher
	}
	place := paths.Resolve(v.p.Root, ignoreFile)
	err := place.Err
	if !place.Outside && err == nil {
		v.ignored, err = v.p.ignored.Get(ignoreFile, place.Stamp,
			func() ([]byte, error) { return disk.Read(v.p.Path(place.Real), place.Stamp, maxTextFile) }, compile)
	}
	switch {
	case disk.Absent(err):
		v.ignored = compile(nil)
	case v.ignored == nil:
		v.ignored = compile([]byte("*")) // What an unreadable list protects is unknown, so it protects everything.
	}
	return v.ignored
}
