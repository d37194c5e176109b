package discover

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/store"
)

var (
	// wholeSuites are the names of scripts that by custom run all tests, the likeliest first. A colon stands for - and _ too.
	wholeSuites = []string{"test:all", "tests:all", "all:tests", "test", "tests", "test:run", "test:ci", "ci:test", "test:once"}
	// mainSuites may leave some tests out, so they serve only where no script runs all.
	mainSuites = []string{"test:unit", "unit:test", "unit:tests", "unittest"}
	// linters are the names of the other scripts that by custom verify.
	linters = []string{"lint", "lint:check", "typecheck", "type-check", "check-types", "check", "format:check"}
)

// suiteRank orders the names of test scripts, and is -1 for any other.
func suiteRank(name string) int {
	return slices.Index(slices.Concat(wholeSuites, mainSuites), strings.NewReplacer("-", ":", "_", ":").Replace(name))
}

func (f *folder) scriptCandidate(r *runner, name string) candidate {
	words := f.invocation(r, name)
	program := words[0]
	return candidate{command: command{dir: f.dir, words: words}, id: store.Slug(program + " " + name), source: f.scriptsOf(r)[name].source}
}

// testScripts gives the folder's scripts that run its tests, the likeliest first.
func (f *folder) testScripts() []candidate {
	var all []candidate
	for _, name := range slices.Concat(wholeSuites, mainSuites) {
		for _, r := range runners {
			for _, spelt := range slices.Compact([]string{name, strings.ReplaceAll(name, ":", "-"), strings.ReplaceAll(name, ":", "_")}) {
				if _, found := f.scriptsOf(r)[spelt]; found {
					all = append(all, f.scriptCandidate(r, spelt))
				}
			}
		}
	}
	return all
}

// lintScripts gives the folder's scripts that verify something other than tests.
func (f *folder) lintScripts() []candidate {
	var all []candidate
	for _, name := range linters {
		for _, r := range runners {
			if _, found := f.scriptsOf(r)[name]; found {
				all = append(all, f.scriptCandidate(r, name))
				if r.ecosystem == "" {
					break // It most likely calls the others.
				}
			}
		}
	}
	return all
}
