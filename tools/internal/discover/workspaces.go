package discover

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v4"
)

// This file is about JavaScript's workspaces.

func (f *folder) isWorkspace() bool {
	return f.has("pnpm-workspace.yaml", "lerna.json", "nx.json") || len(f.packageJSON().Workspaces) > 0 ||
		strings.Contains(f.text(f.first("deno.json", "deno.jsonc")), `"workspace"`)
}

// readMembers gives the patterns for the folders of the workspace's packages.
func (f *folder) readMembers() []string {
	var list struct{ Packages []string }
	if f.has("pnpm-workspace.yaml") {
		_ = yaml.Unmarshal([]byte(f.text("pnpm-workspace.yaml")), &list) // A broken file lists none.
	} else if json.Unmarshal(f.packageJSON().Workspaces, &list.Packages) != nil {
		_ = json.Unmarshal(f.packageJSON().Workspaces, &list) // Yarn also takes a table.
	}
	return list.Packages
}

// hasMember reports whether a folder is one of the workspace's packages. Where no list says, as in Nx, any is.
func (f *folder) hasMember(dir string) bool {
	isMember := len(f.members()) == 0
	for _, pattern := range f.members() {
		folders, excludes := strings.CutPrefix(pattern, "!")
		if doublestar.MatchUnvalidated(f.path(folders), dir) {
			isMember = !excludes
		}
	}
	return isMember
}

func (f *folder) hasTestedMembers() bool {
	return slices.ContainsFunc(f.components()[1:], func(member *folder) bool { return member.scriptsOf(packageScripts)["test"].body != "" })
}

// workspaceTest runs the tests of each package. Nx also finds them in its own files, and by its plugins.
func (f *folder) workspaceTest() []string {
	hasTarget := func(member *folder) bool { return strings.Contains(member.text("project.json"), `"test"`) }
	if f.hasTestedMembers() || f.has("nx.json") && (nxTests().MatchString(f.text("nx.json")) || slices.ContainsFunc(f.components(), hasTarget)) {
		return f.inEachPackage("test")
	}
	return nil
}

// inEachPackage runs a script in each package of a workspace. A pipeline comes first, since it builds what the script needs.
func (f *folder) inEachPackage(name string) []string {
	switch {
	case f.has("nx.json"):
		return append(f.launcher(), "nx", "run-many", "--targets="+name)
	case f.has("turbo.json", "turbo.jsonc") && f.pipeline()[name] != nil:
		return append(f.launcher(), "turbo", "run", name)
	}
	return f.recursively(name)
}

// recursively is the package manager's own way. Yarn's differs by version, so there each package gets its own check.
func (f *folder) recursively(name string) []string {
	if !f.isWorkspace() {
		return nil
	}
	return map[string][]string{
		"pnpm": {"pnpm", "-r", "run", name},
		"npm":  {"npm", "run", name, "--workspaces", "--if-present"},
		"bun":  {"bun", "run", "--filter", "*", name},
	}[f.packageManager()]
}
