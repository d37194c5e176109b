package importer

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/paths"
)

const (
	// MaxInputBytes is the largest file that is imported.
	MaxInputBytes = 1 << 30
	maxRuleFile   = 2 << 20
	headBytes     = 64 << 10
)

// toolFolders hold other tools' files. Paths in those files start at the folder above.
var toolFolders = []string{".claude", ".cursor", ".github", ".cline", ".clinerules", ".codestable", ".context", ".project-context", ".serena", ".beads"}

// input is the folder that is being imported. All paths are relative to its root, and none leads out of it.
type input struct {
	view    *store.Snapshot // guards the paths
	target  string          // what was named: a file, a folder or "."
	named   bool            // the target is a file
	foreign bool            // the folder is not the project
	files   []string        // sorted
	heads   map[string][]byte

	asked      []string        // every target that has this root
	ofNotes    bool            // the target is a folder of notes
	gitIgnored map[string]bool // see ignoredPlace
}

func locate(s *store.Snapshot, target string) (*input, error) {
	absolute, err := filepath.Abs(target)
	if err != nil {
		return nil, err
	}
	info, err := os.Stat(absolute)
	if err != nil {
		return nil, schemas.BadInput(target, disk.Cause(err), "name a folder or a file that exists")
	}
	in := &input{view: s, named: !info.IsDir(), heads: map[string][]byte{}}
	if _, inside := paths.Relative(s.Project().Root, absolute); !inside {
		if absolute, err = filepath.EvalSymlinks(absolute); err != nil {
			return nil, schemas.BadInput(target, disk.Cause(err), "name a regular file, or - for an export on standard input")
		}
		other, err := store.Open(rootOf(absolute, in.named), policy.ForStore{})
		if err != nil {
			return nil, err
		}
		in.foreign = other.Root != s.Project().Root
		if in.foreign {
			in.view = other.Snapshot()
		}
	}
	var denied string
	in.target, denied = in.view.Files.Clean(absolute)
	if denied != "" {
		return nil, schemas.BadInput(target, "it is "+denied, "name a path that may enter an agent's context, and not through a symlink")
	}
	return in, nil
}

// rootOf gives the folder that a target outside the project is read from.
func rootOf(absolute string, isFile bool) string {
	for dir, depth := absolute, 0; depth < 3; dir, depth = filepath.Dir(dir), depth+1 {
		if slices.Contains(toolFolders, filepath.Base(dir)) {
			return filepath.Dir(dir)
		}
	}
	if isFile {
		return filepath.Dir(absolute)
	}
	return absolute
}

// real follows the symlinks in a path that may be read.
func (in *input) real(file string) (paths.Place, error) {
	rel, denied := in.view.Files.Clean(file)
	if denied != "" {
		return paths.Place{}, errors.New("it is " + denied)
	}
	place := paths.Resolve(in.view.Project().Root, rel)
	if place.Err == nil && !place.Stamp.Mode.IsRegular() {
		return place, errors.New("it is not a regular file")
	}
	return place, place.Err
}

func (in *input) exists(file string) bool {
	return paths.Resolve(in.view.Project().Root, file).Err == nil
}

// under gives the listed files below a folder.
func (in *input) under(folder string) []string {
	first, _ := slices.BinarySearch(in.files, folder+"/")
	end, _ := slices.BinarySearch(in.files, folder+"0") // the character after the slash
	return in.files[first:end]
}

// open gives a guarded file to use, and closes it.
func (in *input) open(file string, use func(*os.File, int64) ([]byte, error)) ([]byte, error) {
	place, err := in.real(file)
	if err != nil {
		return nil, err
	}
	opened, err := os.OpenInRoot(in.view.Project().Root, place.Real)
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	data, err := use(opened, place.Stamp.Size)
	return disk.Text(data), err
}

// text reads a file as UTF-8 with LF line ends.
func (in *input) text(file string, limit int64) ([]byte, error) {
	return in.open(file, func(opened *os.File, size int64) ([]byte, error) {
		if size > limit {
			return nil, &disk.TooLargeError{Size: size, Limit: limit}
		}
		return disk.ReadOpen(opened, size, limit)
	})
}

// holds reports whether a JSON file has all these words, quoted, near its start. To spare
// a large repository's data files, it looks only at those that are named, at the top, or hinted at by their path.
func (in *input) holds(file string, hints []string, words ...string) bool {
	lower := strings.ToLower(file)
	likely := path.Dir(file) == in.target || slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(lower, hint) })
	isJSON := hasExt(file, ".json", ".jsonl")
	if !in.named && (!likely || !isJSON) {
		return false
	}
	head, known := in.heads[file]
	if !known {
		head, _ = in.open(file, func(opened *os.File, _ int64) ([]byte, error) { return io.ReadAll(io.LimitReader(opened, headBytes)) })
		in.heads[file] = head
	}
	return (isJSON || bytes.HasPrefix(bytes.TrimSpace(head), []byte("{"))) &&
		!slices.ContainsFunc(words, func(word string) bool { return !bytes.Contains(head, []byte(`"`+word+`"`)) })
}

func (in *input) json(file string, into any) error {
	text, err := in.text(file, MaxInputBytes)
	if err != nil {
		return err
	}
	return decode(text, into)
}

// decode reads JSON that a program wrote. Its error says where the text went wrong.
func decode(text []byte, into any) error {
	err := json.Unmarshal(text, into)
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:min(int(offset), len(text))], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("invalid JSON on line %d: %w", lineAt(syntax.Offset), err)
	}
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("line %d has a JSON %s where %s belongs", lineAt(mismatch.Offset), mismatch.Value, cmp.Or(mismatch.Field, "an object"))
	}
	return err
}

// within splits a path at a tool's folder, such as ".cursor/rules": the folder above it, and the rest.
func within(file, folder string) (base, rest string, found bool) {
	base, rest, found = strings.Cut("/"+file, "/"+folder+"/")
	return path.Clean("." + base), rest, found
}

func isNamed(file, name string) bool { return strings.EqualFold(path.Base(file), name) }

func hasExt(file string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(path.Ext(file)))
}
