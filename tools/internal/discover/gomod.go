package discover

import "strings"

func readGoMod(m *manifest) {
	place, module := m.line("module")
	if len(module) == 0 {
		return
	}
	m.fact("go-module", place, "The Go module is `"+strings.Trim(module[0], `"`)+"`.")
	if place, version := m.line("go"); len(version) > 0 {
		m.fact("go-version", place, "The code must build with Go "+version[0]+".")
	}
	m.check("go-test", place, "The Go tests pass.", "go", "test", "./...")
	m.check("go-vet", place, "`go vet` finds nothing.", "go", "vet", "./...")
}
