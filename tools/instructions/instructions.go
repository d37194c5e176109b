// Package instructions checks the files in which a project instructs its agents.
package instructions

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/mention"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
	"github.com/cairn/cairn/store"
)

// DeadReferences lists the paths and scripts that the instruction files name and the project lacks, by file and line.
// It needs git, and changes nothing.
func DeadReferences(s *store.Snapshot) []schemas.DeadReference {
	past := s.Past
	var all []schemas.DeadReference
	seen := map[string]bool{}
	for _, listed := range slices.Sorted(slices.Values(past.PresentFiles())) {
		if !instructs(listed) {
			continue
		}
		file := cmp.Or(s.Files.File(listed).Real, listed) // CLAUDE.md is often a symlink to AGENTS.md.
		text, err := s.Files.Content(listed)
		if err != nil || seen[file] {
			continue
		}
		seen[file] = true
		for _, dead := range mention.Find(s.Facts(), file, string(text)) {
			place := newPlace(past, dead)
			all = append(all, schemas.DeadReference{File: file, Line: dead.Line, Reference: dead.Name, NewPlace: place, Cause: dead.Cause(place)})
		}
	}
	return all
}

// newPlace is where git saw a file go. A folder has one if its file kept its place within it.
func newPlace(past *store.Past, dead mention.Dead) string {
	if dead.Was == "" {
		return ""
	}
	place, kept := strings.CutSuffix(past.MovedTo(dead.Deletion), strings.TrimPrefix(dead.Deletion.Path, dead.Was))
	if !kept {
		return ""
	}
	return place
}

// bareRuleFiles are the instruction files that have no extension.
var bareRuleFiles = []string{".cursorrules", ".clinerules", ".windsurfrules"}

// otherProject matches a path through a folder whose instructions are a sample, or are for the project that it generates.
var otherProject = lazy.Regexp(`(^|/)(testdata|fixtures|__fixtures__|third_party|([^/]*[-_])?templates?|\{\{[^/]*)/`)

// instructs reports whether a client loads a file as instructions for this project.
func instructs(file string) bool {
	name, extension := path.Base(file), path.Ext(file)
	if extension != ".md" && extension != ".mdc" && !slices.Contains(bareRuleFiles, name) {
		return false
	}
	in := func(folder string) bool { return strings.Contains("/"+file, "/"+folder+"/") }
	if otherProject().MatchString(file) {
		return false
	}
	if path.Dir(file) == "." && (strings.EqualFold(name, "AGENTS.md") || strings.EqualFold(name, "CLAUDE.md")) {
		return true
	}
	return slices.Contains([]string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", "copilot-instructions.md"}, name) || slices.Contains(bareRuleFiles, name) ||
		slices.ContainsFunc([]string{".claude/rules", ".cursor/rules", ".clinerules", ".cline/rules", ".github/instructions"}, in)
}
