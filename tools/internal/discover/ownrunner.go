package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/store"
)

// This file finds a runner of tests that is a program of the project itself.

var (
	// interpreter matches what may stand before such a program.
	interpreter = lazy.Regexp(`^((uv|poetry|pdm|pipenv) run |bundle exec )?(python3? |ruby |php |node |bash |sh )?`)
	// runnerName matches a program whose name says that it runs tests.
	runnerName   = lazy.Regexp(`^run[-_]?(all[-_]?)?tests?$`)
	headsRunning = lazy.Regexp(`(?i)^\W*running (the )?tests\W*$`)
)

// ownRunners gives the programs of the project that its instructions name for the tests, with no argument that picks some.
func (f *folder) ownRunners() (all []candidate) {
	for _, file := range f.instructions() {
		rows := strings.Split(f.text(file), "\n")
		for _, code := range f.codeIn(file) {
			if !code.MayBeCommand() || forbids().MatchString(code.Lead) || isSpecialCase(code) || strings.ContainsAny(code.Text, "<>[]{}|;&$") {
				continue
			}
			rest := strings.Fields(interpreter().ReplaceAllString(code.Text, ""))
			if len(rest) == 0 || len(rest) > 2 || len(rest) == 2 && suiteRank(rest[1]) < 0 {
				continue
			}
			program := f.programFile(code.Text, rest[0])
			name := strings.TrimSuffix(path.Base(program), path.Ext(program))
			isForTests := len(rest) == 2 || runnerName().MatchString(name) || givesAllTests(code) || code.Line > 1 && headsRunning().MatchString(rows[code.Line-2])
			if program != "" && isForTests && !servicesNeeded().MatchString(program) && !clientsOwn().MatchString(program) {
				all = append(all, candidate{command: parse(f.dir, code.Text), id: store.Slug(name + " test"), source: f.path(program), named: f.path(file)})
			}
		}
	}
	return slices.DeleteFunc(all, func(c candidate) bool {
		steps := f.expand(c.command)
		return c.runsTests() || slices.ContainsFunc(steps, command.lints) && !slices.ContainsFunc(steps, command.runsTests)
	})
}

// programFile gives the project's file that a command's word starts, or "". Bundler finds a gem's own programs by their names.
func (f *folder) programFile(line, word string) string {
	files := []string{path.Clean(word)}
	switch {
	case strings.HasPrefix(line, "bundle exec "+word):
		files = append(files, "exe/"+word)
	case strings.HasPrefix(line, word) && (word == line || !strings.Contains(word, "/")):
		return "" // It is not on the PATH, or is only a file's name.
	}
	for _, file := range files {
		if f.isTrackedFile(f.path(file)) {
			return file
		}
	}
	return ""
}
