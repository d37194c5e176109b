package discover

import (
	"cmp"
	"slices"
	"strings"
)

// This file says what a user should know of a check before approving it.

// caveat is a sentence without its subject, or "".
func (f *finder) caveat(c candidate, ecosystem string) string {
	return cmp.Or(f.skipsWriters(c), f.standsIn(c, ecosystem), f.discouraged(c), f.onlyUnitTests(c))
}

// skipsWriters names the targets that Make is told to take as done.
func (f *finder) skipsWriters(c candidate) string {
	called := f.call(c.command)
	if called == nil || called.runner != makeTargets || len(called.skips) == 0 {
		return ""
	}
	return "skips `make " + strings.Join(called.skips, " ") + "`, which may rewrite files, so run that first if the tests need its output"
}

// standsIn names the project's own test script, if it is unsafe and a tool's plain command or a lesser script stands in for it.
func (f *finder) standsIn(c candidate, ecosystem string) string {
	called := f.call(c.command)
	if called != nil && !called.allMembers && !slices.ContainsFunc(called.arguments, isLesserSuite) || f.shellScript(c.command) != "" {
		return ""
	}
	for _, dir := range []string{c.dir, "."} {
		scripts := slices.DeleteFunc(f.folder(dir).testScripts(), func(script candidate) bool {
			own := f.call(script.command)
			return own == nil || own.runner.ecosystem != "" && own.runner.ecosystem != ecosystem
		})
		if len(scripts) == 0 || f.isSafe(f.withoutWriters(scripts[0]).command) {
			continue
		}
		steps := f.expand(scripts[0].command)
		fault := "may rewrite or watch files"
		if !slices.ContainsFunc(steps, f.rewrites) {
			fault = "may pass though a test fails"
			if !slices.ContainsFunc(steps, command.runsTests) || !f.cannotFail(steps, command.runsTests) {
				continue
			}
		}
		return "stands in for `" + strings.Join(scripts[0].words, " ") + "`, which " + fault + ", so it may lack that script's set-up, or cover only a part of the tests"
	}
	return ""
}

// discouraged names the instruction file that tells agents not to run a script, most often since it is slow.
func (f *finder) discouraged(c candidate) string {
	called, here := f.call(c.command), f.folder(c.dir)
	if called == nil || c.named != "" {
		return ""
	}
	for _, file := range here.instructions() {
		for _, code := range here.codeIn(file) {
			if !bans().MatchString(code.Lead) {
				continue
			}
			banned := parse(c.dir, code.Text)
			if other := f.call(banned); other != nil && !banned.hasOptions() && other.runner == called.runner && slices.Equal(other.arguments, called.arguments) {
				return "runs what " + here.path(file) + " tells agents not to run"
			}
		}
	}
	return ""
}

// onlyUnitTests speaks of a check that spares some tests, if the folder has a script for others.
func (f *finder) onlyUnitTests(c candidate) string {
	own := ""
	if called := f.call(c.command); called != nil && len(called.arguments) > 0 {
		own = called.arguments[0]
	}
	if !slices.Contains(unitSuites, suiteName(own)) && !c.has("-short") {
		return ""
	}
	for _, r := range runners {
		for name, other := range f.folder(c.dir).scriptsOf(r) {
			isForOthers := endToEnd().MatchString(name) || strings.Contains(name, "integration") ||
				strings.HasPrefix(suiteName(name), "test:") && isEverydayName(name) && suiteRank(name) < 0 && !strings.Contains(name, "unit")
			if isForOthers && other.source != "" {
				return "runs only the unit tests, and the project has others"
			}
		}
	}
	return ""
}
