package discover

import (
	"slices"
	"strings"
)

func (f *folder) cargo(words ...string) []string {
	text := f.text("Cargo.toml")
	switch {
	case f.reachesDown(rust):
		words = append(words, "--workspace")
	case !strings.Contains(text, "[package]"):
		return nil
	}
	return append([]string{"cargo"}, words...)
}

// doctestsBeside gives the project's command for the examples in its documentation, if a choice leaves those out.
func (f *finder) doctestsBeside(c choice) (candidate, bool) {
	tools := slices.DeleteFunc(slices.Clone(c.steps), func(step command) bool { return step.testEcosystem() != rust })
	runsThem := func(step command) bool { return !step.has("nextest", "--all-targets", "--lib", "--tests") }
	if len(tools) == 0 || slices.ContainsFunc(tools, runsThem) {
		return candidate{}, false
	}
	for _, named := range f.folder(c.dir).namedCommands() {
		if strings.HasPrefix(named.line(), " cargo test ") && named.has("--doc") && !named.has("-p", "--package") && f.isSafe(named) {
			return candidate{command: named, id: "cargo-doctest", source: c.source}, true
		}
	}
	return candidate{}, false
}
