// Package discover proposes checks and facts from a project's build files.
//
// No check names its inputs, so each depends on the whole worktree: a test may
// read any file, and a list that is too narrow would let a stale pass stand as proof.
package discover

import (
	"fmt"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// readers has one entry for each sort of build file: the names that it may have, and what reads it.
var readers = []struct {
	names []string
	read  func(*manifest)
}{
	{[]string{"go.mod"}, readGoMod},
	{[]string{"package.json"}, readPackageJSON},
	{[]string{"Cargo.toml"}, readCargo},
	{[]string{"pyproject.toml"}, readPyproject},
	{[]string{"GNUmakefile", "Makefile", "makefile"}, readMakefile},
}

// notComponents are folders whose build files are not about the project itself.
var notComponents = []string{"doc", "docs", "example", "examples", "fixtures", "sample", "samples", "testdata", "third_party", "build", "dist", "target"}

// Items reads the build files at the root. For a sort that the root lacks, it
// reads those one folder down, as in backend/go.mod beside web/package.json.
func Items(s *store.Snapshot) []*schemas.Item {
	var items []*schemas.Item
	entries, _ := os.ReadDir(s.Project().Root) // An unreadable root has nothing to propose.
	for _, reader := range readers {
		readIn := func(dir string) bool {
			for _, name := range reader.names {
				if text, err := s.Files.Content(path.Join(dir, name)); err == nil {
					m := &manifest{files: s, dir: dir, path: path.Join(dir, name), text: text}
					reader.read(m)
					items = append(items, m.items...)
					return true
				}
			}
			return false
		}
		if readIn(".") {
			continue
		}
		for _, entry := range entries {
			if name := entry.Name(); entry.IsDir() && name[0] != '.' && !slices.Contains(notComponents, name) {
				readIn(name)
			}
		}
	}
	return items
}

// manifest is one build file, and what has been proposed from it.
type manifest struct {
	files     *store.Snapshot
	dir, path string
	text      []byte
	items     []*schemas.Item
}

// beside reports whether a file or folder of this name is next to the build file.
func (m *manifest) beside(name string) bool { return m.files.Files.File(path.Join(m.dir, name)).Exists }

// fact proposes a statement. Place is where the file says so: "#/pointer", ":3-3", or "" for all of it.
func (m *manifest) fact(id, place, text string) {
	m.add(&schemas.Item{ID: id, Kind: schemas.ItemFact, Text: text}, place)
}

func (m *manifest) check(id, place, text string, run ...string) {
	item := &schemas.Item{ID: id, Kind: schemas.ItemCheck, Text: text, Check: schemas.Check{Run: run}}
	if m.dir != "." {
		item.Dir = m.dir
	}
	m.add(item, place)
}

func (m *manifest) add(item *schemas.Item, place string) {
	item.Sources = []string{m.path + place}
	item.Origin = "discovered in " + m.path
	if m.dir != "." {
		item.ID = store.Slug(m.dir) + "-" + item.ID
		item.Paths = []string{m.dir + "/**"}
	}
	item.ID = strings.TrimPrefix(item.ID, "-")
	item.Derive()
	m.items = append(m.items, item)
}

// line finds the first line whose first words match, and gives its place and the rest of its words.
func (m *manifest) line(first ...string) (place string, rest []string) {
	for i, row := range strings.Split(string(m.text), "\n") {
		if words := strings.Fields(strings.Replace(row, "=", " = ", 1)); len(words) >= len(first) && slices.Equal(words[:len(first)], first) {
			return lines(i+1, i+1), words[len(first):]
		}
	}
	return "", nil
}

// place is that of the first line that starts with these words, or "" for the whole file.
func (m *manifest) place(first ...string) string {
	place, _ := m.line(first...)
	return place
}

func lines(first, last int) string { return fmt.Sprintf(":%d-%d", first, last) }
