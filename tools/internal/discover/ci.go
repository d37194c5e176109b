package discover

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cairn/cairn/schemas/lazy"
)

// This file reads what CI runs for each change. Its lines are full of shards, reports and secrets, so they
// are seldom copied. They tell which of the project's scripts count, and which tests those pick.

type workflowPlace struct {
	Dir string `yaml:"working-directory"`
}

type workflow struct {
	On       yaml.Node
	Defaults struct{ Run workflowPlace }
	Jobs     map[string]struct {
		Defaults struct{ Run workflowPlace }
		Steps    []struct {
			Run string
			Dir string `yaml:"working-directory"`
		}
	}
}

var (
	forEachChange = lazy.Regexp(`\b(pull_request|merge_group|workflow_call|push)\b`)
	ciExpression  = lazy.Regexp(`\$\{\{.*?\}\}`)
	ciLineEnd     = lazy.Regexp(`\s(\d?>|\||#|&$).*`)
)

// readCI gives the commands of the GitHub workflows that a change starts.
func (t *tree) readCI() (all []command) {
	folder := t.folder(".github/workflows")
	for _, name := range folder.withExtension(".yml", ".yaml") {
		var file workflow
		_ = yaml.Unmarshal([]byte(folder.text(name)), &file) // A field of an odd type stays empty, and so does all of a broken file.
		events, _ := yaml.Marshal(&file.On)
		if !forEachChange().Match(events) || strings.Contains(name, "release") || strings.Contains(name, "publish") {
			continue
		}
		for _, id := range slices.Sorted(maps.Keys(file.Jobs)) {
			job := file.Jobs[id]
			for _, step := range job.Steps {
				if dir, found := t.moved(".", cmp.Or(step.Dir, job.Defaults.Run.Dir, file.Defaults.Run.Dir, ".")); found {
					for _, c := range t.commandsOfStep(dir, step.Run) {
						c.job = name + " " + id
						all = append(all, c)
					}
				}
			}
		}
	}
	return all
}

// commandsOfStep keeps the quotes, unlike commandsIn, since a flag's value may be copied.
func (t *tree) commandsOfStep(dir, script string) (all []command) {
	script = ciExpression().ReplaceAllLiteralString(strings.ReplaceAll(script, "\\\n", " "), output)
	for row := range strings.Lines(script) {
		for text := range strings.SplitSeq(ciLineEnd().ReplaceAllString(row, ""), "&&") {
			c := parse(dir, text)
			switch {
			case len(c.words) == 2 && c.words[0] == "cd":
				next, found := t.moved(dir, c.words[1])
				if !found {
					return all
				}
				dir = next
			case len(c.words) > 0 && c.words[0] != "echo" && !strings.HasPrefix(c.words[0], "#"):
				all = append(all, c)
			}
		}
	}
	return all
}

// scriptKey names a script of a folder, however it is called.
func scriptKey(called *call, name string) string {
	return path.Join(called.dir, called.runner.programs[0]+" "+name)
}

// readCIScripts gives the keys of the scripts that CI runs, also through other scripts.
func (t *tree) readCIScripts() map[string]bool {
	keys := map[string]bool{}
	seen := map[string]bool{}
	for _, c := range t.ci() {
		// In a container, a script has services that a user's machine lacks.
		if seen[c.dir+c.line()] || t.call(c) == nil || c.has("docker", "docker-compose") {
			continue
		}
		seen[c.dir+c.line()] = true
		for _, step := range t.expand(c) {
			if called := t.call(step); called != nil {
				for _, name := range called.arguments {
					keys[scriptKey(called, name)] = true
				}
			}
		}
	}
	return keys
}

// runsInCI reports whether CI runs the script that a command calls.
func (t *tree) runsInCI(c command) bool {
	called := t.call(c)
	return called != nil && len(called.arguments) > 0 && t.ciScripts()[scriptKey(called, called.arguments[0])]
}

// selectingFlags decide which tests a tool runs, or how strictly. One that ends in a space takes a value.
var selectingFlags = map[string][]string{
	golang: {"-short", "-race"},
	rust:   {"--all-features", "--features ", "--exclude "},
	dotnet: {"--filter ", "--framework "},
	python: {"-m ", "--ignore "},
}

// flagsInCI are those of an ecosystem's selecting flags that CI passes when it runs the folder's whole suite.
func (f *folder) flagsInCI(ecosystem string) (flags []string) {
	at := slices.IndexFunc(f.ci(), func(c command) bool {
		if c.dir != f.dir || c.testEcosystem() != ecosystem {
			return false
		}
		if ecosystem == dotnet {
			c, _ = f.withoutDotnetTarget(c)
		}
		return f.runsWholeSuite(c)
	})
	if at < 0 {
		return nil
	}
	words := f.ci()[at].words
	words = words[slices.Index(words, "pytest")+1:] // Before it, -m is Python's own.
	for i, word := range words {
		flag, _, joined := strings.Cut(word, "=")
		takesValue := slices.Contains(selectingFlags[ecosystem], flag+" ")
		switch {
		case slices.Contains(selectingFlags[ecosystem], word) || takesValue && joined:
			flags = append(flags, word)
		case takesValue && i+1 < len(words):
			flags = append(flags, word, words[i+1])
		}
	}
	// A job may also leave tests out for its own reasons, such as an old version of a library.
	if text := strings.Join(flags, " "); strings.Contains(text, "$") || ecosystem == python && !needsMore().MatchString(text) {
		return nil
	}
	return flags
}
