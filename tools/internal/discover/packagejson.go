package discover

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/cairn/cairn/store"
)

// checkScripts are the script names that by custom verify, and change nothing.
var checkScripts = []string{"test", "lint", "typecheck", "type-check", "check-types", "check", "format:check"}

// lockFiles say which package manager a project uses.
var lockFiles = []struct{ name, manager string }{
	{"pnpm-lock.yaml", "pnpm"}, {"yarn.lock", "yarn"}, {"bun.lock", "bun"}, {"bun.lockb", "bun"}, {"package-lock.json", "npm"},
}

func readPackageJSON(m *manifest) {
	var pkg struct {
		Type           string                `json:"type"`
		PackageManager string                `json:"packageManager"`
		Engines        struct{ Node string } `json:"engines"`
		Scripts        map[string]string     `json:"scripts"`
	}
	// A field of an odd type stays empty, and so does everything in a broken file.
	_ = json.Unmarshal(m.text, &pkg)

	manager, _, _ := strings.Cut(pkg.PackageManager, "@")
	if slices.Contains([]string{"npm", "pnpm", "yarn", "bun"}, manager) {
		m.fact("package-manager", "#/packageManager", "Packages are managed with "+manager+".")
	} else {
		manager = m.lockedManager()
	}
	if pkg.Engines.Node != "" {
		m.fact("node-version", "#/engines/node", "The code must run on Node.js `"+pkg.Engines.Node+"`.")
	}
	if pkg.Type == "module" {
		m.fact("module-type", "#/type", "`.js` files are ES modules.")
	}
	for _, name := range checkScripts {
		if script := pkg.Scripts[name]; verifies(script) {
			m.check(manager+"-"+store.Slug(name), "#/scripts/"+name, "The `"+name+"` script passes: `"+script+"`.", manager, "run", name)
		}
	}
}

func (m *manifest) lockedManager() string {
	for _, lock := range lockFiles {
		if m.beside(lock.name) {
			return lock.manager
		}
	}
	return "npm"
}

// verifies rules out npm's placeholder, and scripts that never end or that rewrite files.
func verifies(script string) bool {
	return script != "" && !strings.Contains(script, "no test specified") &&
		!slices.ContainsFunc(strings.Fields(script), func(word string) bool {
			return slices.Contains([]string{"--watch", "--watchAll", "--fix", "--write"}, word)
		})
}
