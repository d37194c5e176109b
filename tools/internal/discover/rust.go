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

// completedCargo makes a plain call reach the whole workspace, and the features that CI tests.
func (f *folder) completedCargo(c command) []string {
	manifest, words := f.text("Cargo.toml"), c.words
	if c.line() == " cargo test " && strings.Contains(manifest, "[package]") && strings.Contains(manifest, "\nmembers") && !strings.Contains(manifest, "default-members") {
		words = f.cargo("test")
	}
	// Beside a job with the usual features, one with all may need flags of the compiler.
	hasUsual := func(call command) bool {
		return call.dir == f.dir && call.testEcosystem() == rust && !strings.Contains(call.line(), "features") && !call.narrowed()
	}
	if hasUsual(c) && !c.has("--", "-F") && slices.Contains(f.flagsInCI(rust), "--all-features") && !slices.ContainsFunc(f.ci(), hasUsual) {
		words = append(slices.Clone(words), "--all-features")
	}
	return words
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
