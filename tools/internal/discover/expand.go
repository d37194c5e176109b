package discover

import (
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/schemas/lazy"
)

// newShell separates the parts of a body that each start in the script's own folder.
const newShell = "\x00"

// expand gives a command and all that it runs, through scripts that call scripts.
func (t *tree) expand(c command) []command {
	key := strings.Join(append([]string{c.dir}, c.words...), " ")
	if _, known := t.steps[key]; !known {
		t.steps[key] = t.follow(c)[1:]
	}
	return append([]command{c}, t.steps[key]...)
}

func (t *tree) follow(c command) []command {
	steps := []command{c}
	seen := map[string]bool{}
	enter := func(dir, key, body, file string, first ...command) {
		if !seen[key] {
			seen[key] = true
			steps = append(steps, first...)
			for part := range strings.SplitSeq(body, newShell) {
				steps = append(steps, t.commandsIn(dir, part, file)...)
			}
		}
	}
	for i := 0; i < len(steps); i++ { //nolint:intrange // enter adds steps while the loop runs.
		step := steps[i]
		for _, called := range t.callsOf(step) {
			for _, here := range t.foldersOf(called) {
				scripts := here.scriptsOf(called.runner)
				for _, name := range matching(scripts, called) {
					enter(here.dir, here.path(called.runner.programs[0]+" "+name+" "+strings.Join(called.skips, " ")), scripts[name].body, citeref.Path(scripts[name].source), called.prerequisites(scripts[name])...)
				}
			}
		}
		if file := t.shellScript(step); file != "" {
			enter(step.dir, file, withoutUnaskedArguments(t.folder(".").text("./"+file)), file)
		}
		if step.has("tox") {
			enter(step.dir, path.Join(step.dir, step.line()), t.folder(step.dir).toxCommands(step), "")
		}
	}
	return steps
}

// prerequisites are the calls that Make makes before a target's recipe. Unlike a call in a recipe, each skips what this one does.
func (c *call) prerequisites(target script) (all []command) {
	for _, name := range target.needs {
		if slices.Contains(c.skips, name) {
			continue
		}
		need := command{dir: c.dir, words: []string{"make", name}}
		for _, skipped := range c.skips {
			need.words = append(need.words, "-o", skipped)
		}
		all = append(all, need)
	}
	return all
}

var leadingVariable = lazy.Regexp(`^\$[^/]*`)

// shellScript gives the project's shell script that a command runs, or "".
func (t *tree) shellScript(c command) string {
	for i, word := range c.words {
		if path.Ext(word) != ".sh" && (i > 0 || !strings.Contains(word, "/")) || path.Base(word) == "gradlew" || path.Base(word) == "mvnw" {
			continue
		}
		files := []string{path.Join(c.dir, word)}
		if c.script != "" {
			// A variable, or a cd that was not followed, most often leads to the caller's folder or to the root.
			rest := leadingVariable().ReplaceAllString(word, "")
			files = append(files, path.Join(path.Dir(c.script), rest), path.Join(".", rest))
		}
		for _, file := range files {
			first, _, _ := strings.Cut(t.folder(".").text("./"+file), "\n")
			if first != "" && (path.Ext(word) == ".sh" || strings.HasPrefix(first, "#!") && strings.Contains(first, "sh")) {
				return file
			}
		}
	}
	return ""
}
