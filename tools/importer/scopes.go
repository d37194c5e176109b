package importer

import (
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/store"
)

func init() { store.RegisterScopeReader(scopeReader{}) }

// globFiles are the importers of rule files that give their own scope. They claim a file by its name alone.
var globFiles = []importer{cursorRules{}, claudeRules{}, copilotInstructions{}}

func globImporter(file string) importer {
	for _, candidate := range globFiles {
		if candidate.claims(nil, file) {
			return candidate
		}
	}
	return nil
}

type scopeReader struct{}

// isRuleCopy reports whether an item was imported from a rule file, and may still reach agents.
func isRuleCopy(item *schemas.Item) bool {
	return item.Kind == schemas.ItemPolicy && item.Standing != schemas.Deprecated && strings.HasPrefix(item.Origin, ruleOrigin)
}

func (scopeReader) ScopedSources(items []*schemas.Item) (files []string) {
	for _, item := range items {
		if isRuleCopy(item) {
			for _, source := range item.Sources {
				files = append(files, citeref.Path(source))
			}
		}
	}
	slices.Sort(files)
	return slices.DeleteFunc(slices.Compact(files), func(file string) bool { return globImporter(file) == nil })
}

func (scopeReader) PresentScopes(s *store.Snapshot, items []*schemas.Item) map[string][]string {
	b := newBatch(s, &input{view: s, target: ".", gitIgnored: map[string]bool{}, heads: map[string][]byte{}})
	scopes := map[string][]string{}
	read := map[string]bool{}
	for _, item := range items {
		if !isRuleCopy(item) {
			continue
		}
		for _, source := range item.Sources {
			b.readOnce(read, citeref.Path(source), globFiles)
		}
		if sameScope(b.presentScope(item), item.Paths) || !bearsStamp(item.Origin, item.Digest) {
			continue
		}
		// A file also applies wherever another imports it.
		for _, source := range item.Sources {
			for folder := path.Dir(citeref.Path(source)); ; folder = path.Dir(folder) {
				for _, name := range []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md"} {
					b.readOnce(read, path.Join(folder, name), instructionFiles)
				}
				if folder == path.Dir(folder) {
					break
				}
			}
		}
		if scope := b.presentScope(item); !sameScope(scope, item.Paths) {
			scopes[item.ID] = scope
		}
	}
	return scopes
}

// readOnce reads a file with the first of the importers that claims it. One that cannot be read says nothing.
func (b *Batch) readOnce(read map[string]bool, file string, importers []importer) {
	if read[file] {
		return
	}
	at := slices.IndexFunc(importers, func(candidate importer) bool { return candidate.claims(b.in, file) })
	if at >= 0 && b.in.exists(file) {
		read[file] = true
		b.in.asked = append(b.in.asked, file)
		_ = importers[at].read(b, file)
	}
}

// presentScope joins the scopes of an item's sources. A source that gives none now keeps the item's.
func (b *Batch) presentScope(item *schemas.Item) (scope []string) {
	for _, source := range item.Sources {
		file := citeref.Path(source)
		globs := item.Paths
		if rules := b.ruleFiles[file]; rules != nil && len(rules.uses) > 0 && globImporter(file) != nil && !rules.reach().onRequest {
			globs = rules.reach().scope
		}
		if len(globs) == 0 {
			return nil
		}
		scope = schemas.Union(scope, globs...)
	}
	return scope
}

// sameScope also takes a copy for unchanged that an earlier version made, which kept *.ts as it was written.
func sameScope(present, copied []string) bool {
	return schemas.SameSet(present, copied) || schemas.SameSet(present, atAnyDepth(copied))
}
