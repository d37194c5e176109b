package importer

import (
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/paths"
)

// walker lists the files under the target. It enters no folder that is protected,
// in .contextignored or another repository's, nor one that git ignores unless it is a tool's,
// whose files are then reported as left out.
type walker struct {
	*input
	skip   func(file, format string, args ...any)
	linked map[string]bool // the folders reached through a symlink, so that a loop ends
	found  []string
}

func (in *input) list(skip func(file, format string, args ...any)) []string {
	if in.named {
		return []string{in.target}
	}
	w := walker{input: in, skip: skip, linked: map[string]bool{}}
	w.walk(in.target)
	slices.Sort(w.found)
	return w.found
}

func (w *walker) walk(dir string) {
	entries, err := os.ReadDir(w.view.Project().Path(dir))
	if err != nil {
		w.skip(dir, "%s", disk.Cause(err))
	}
	if dir != w.target && slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }) {
		w.skip(dir, "it is another repository")
		return
	}
	for _, entry := range entries {
		name := path.Join(dir, entry.Name())
		switch {
		case entry.IsDir():
			w.enter(name)
		case entry.Type()&fs.ModeSymlink != 0 && isTools(name):
			w.follow(name)
		default:
			w.found = append(w.found, name)
		}
	}
}

func (w *walker) enter(dir string) {
	switch _, denied := w.view.Files.Clean(dir); {
	case denied == schemas.DeniedIgnored:
		w.skip(dir, "it is %s", denied)
	case denied != "", path.Base(dir) == schemas.Folder, w.private(dir) && !isTools(dir) && !slices.Contains(memoryBank.folders, path.Base(dir)):
	default:
		w.walk(dir)
	}
}

// follow takes a symlink in a tool's folder, where people link in rules that several tools share.
func (w *walker) follow(link string) {
	switch place := paths.Resolve(w.view.Project().Root, link); {
	case place.Outside:
		w.skip(link, "it is a symlink that leads outside the folder, or nowhere")
	case !place.Stamp.Mode.IsDir():
		w.found = append(w.found, link)
	case place.Real != ".":
		parent := paths.Resolve(w.view.Project().Root, path.Dir(link)).Real
		if at := path.Join(parent, path.Base(link)); !w.linked[at] && !strings.HasPrefix(parent+"/", place.Real+"/") {
			w.linked[at] = true
			w.enter(link)
		}
	}
}

func isTools(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "/"), func(part string) bool { return slices.Contains(toolFolders, part) })
}
