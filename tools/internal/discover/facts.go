package discover

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Items words what the build files at the root, and one folder down, say of versions and modules. An agent sees these at a glance, so none is
// proposed. Projects that were set up in format 1 have them as records, which follow their source through this.
func Items(s *store.Snapshot) []*schemas.Item {
	t := &tree{s: s, folders: map[string]*folder{}}
	var items []*schemas.Item
	for _, dir := range append([]string{"."}, t.folder(".").names...) {
		for _, name := range []string{"go.mod", "package.json", "Cargo.toml", "pyproject.toml"} {
			items = append(items, t.folder(dir).facts(name)...)
		}
	}
	return items
}

func (f *folder) facts(name string) []*schemas.Item {
	file := f.path(name)
	text := f.text(name)
	var items []*schemas.Item
	add := func(id, source, before, value, after string) {
		if value == "" {
			return
		}
		item := &schemas.Item{ID: id, Kind: schemas.ItemFact, Text: before + value + after, Sources: []string{source}, Origin: "discovered in " + file}
		if f.dir != "." {
			item.ID = strings.TrimPrefix(store.Slug(f.dir)+"-"+id, "-")
			item.Paths = []string{f.dir + "/**"}
		}
		item.Derive()
		items = append(items, item)
	}
	// A broken file, or a field of an odd type, says nothing.
	switch name {
	case "go.mod":
		add("go-module", f.place(name, "module"), "The Go module is `", directive(text, "module"), "`.")
		add("go-version", f.place(name, "go "), "The code must build with Go ", directive(text, "go"), ".")
	case "package.json":
		var manifest struct {
			Type, PackageManager string
			Engines              struct{ Node string }
		}
		_ = json.Unmarshal([]byte(text), &manifest)
		if manager, _, _ := strings.Cut(manifest.PackageManager, "@"); slices.Contains(packageScripts.programs, manager) {
			add("package-manager", file+"#/packageManager", "Packages are managed with ", manager, ".")
		}
		add("node-version", file+"#/engines/node", "The code must run on Node.js `", manifest.Engines.Node, "`.")
		if manifest.Type == "module" {
			add("module-type", file+"#/type", "`.js` files are ", "ES modules", ".")
		}
	case "Cargo.toml":
		var manifest struct {
			Package   map[string]any
			Workspace struct{ Package map[string]any }
		}
		_ = toml.Unmarshal([]byte(text), &manifest)
		setting := func(key string) string {
			shared, _ := manifest.Workspace.Package[key].(string)
			own, _ := manifest.Package[key].(string)
			return cmp.Or(shared, own)
		}
		add("rust-edition", f.place(name, "edition =", "edition="), "The code is Rust, edition ", setting("edition"), ".")
		add("rust-version", f.place(name, "rust-version =", "rust-version="), "The code must build with Rust ", setting("rust-version"), ".")
	case "pyproject.toml":
		var manifest struct{ Project map[string]any }
		_ = toml.Unmarshal([]byte(text), &manifest)
		versions, _ := manifest.Project["requires-python"].(string)
		add("python-version", f.place(name, "requires-python"), "The code must run on Python `", versions, "`.")
	}
	return items
}

// directive gives the value of a line of go.mod.
func directive(text, name string) string {
	for row := range strings.Lines(text) {
		if words := strings.Fields(row); len(words) > 1 && words[0] == name {
			return strings.Trim(words[1], `"`)
		}
	}
	return ""
}
