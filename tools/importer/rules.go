package importer

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/managed"
	"github.com/cairn/cairn/store/paths"
	"github.com/cairn/cairn/tools/internal/rulefile"
)

// The clients, as Item.LoadedBy names them.
const (
	claude = "claude"
	codex  = "codex"
	cursor = "cursor"
	gemini = "gemini"
	vscode = "vscode"
)

// maxHops is how far Claude Code follows imports. Gemini CLI follows at least as far.
const maxHops = 4

// ruleFile is one file of rules, however many symlinks and imports lead to it.
type ruleFile struct {
	*rulefile.Document
	path     string
	text     []byte
	uses     []use
	followed map[string]int // the fewest hops at which each use's imports were followed
	context  bool           // it was not asked for, and is only compared with
}

// use is one way in which a rule file reaches agents.
type use struct {
	scope     []string // none means the whole project
	clients   []string // those that load the file by themselves
	onRequest bool     // an agent is meant to fetch it when it seems relevant
}

// ruleFile reads a file of rules. It gives nil for one that it has reported as skipped.
func (b *Batch) ruleFile(file string) (*ruleFile, error) {
	place, err := b.in.real(file)
	if err != nil {
		return nil, err
	}
	if b.in.leadsToPrivate(file) {
		b.skip(place.Real, gitIgnores)
		return nil, nil
	}
	if known := b.ruleFiles[place.Real]; known != nil {
		return known, nil
	}
	text, err := b.in.text(file, maxRuleFile)
	switch {
	case err != nil:
		return nil, err
	case bytes.ContainsRune(text, 0) || !utf8.Valid(text):
		return nil, errors.New("it is not UTF-8 or UTF-16 text; save it as UTF-8")
	case bytes.HasPrefix(text, []byte("<!-- managed-by: project-context;")):
		b.skip(file, "frontend-project-context generated it from its contract")
		return nil, nil
	}
	doc, err := rulefile.Parse(strings.ReplaceAll(string(text), "\r", "\n"))
	if err != nil {
		return nil, err
	}
	region := managed.Region()
	doc.Cut(region.Begin, region.End)
	if doc.Cut("<!-- project-context:ai-entry:start", "<!-- project-context:ai-entry:end") {
		b.skip(file, "the region that tells agents to run frontend-project-context")
	}
	if doc.Unopened {
		b.report.Notices = append(b.report.Notices, file+": its front matter has no opening ---, so no client reads its scope. Cairn did.")
	}
	b.used(place.Real)
	b.ruleFiles[place.Real] = &ruleFile{Document: doc, path: place.Real, text: text, followed: map[string]int{}}
	return b.ruleFiles[place.Real], nil
}

// readRules reads a rule file whose place is in base, and records the use that describe finds for it.
func (b *Batch) readRules(file, base string, describe func(*rulefile.Document) use) error {
	rules, err := b.ruleFile(file)
	if rules == nil {
		return err
	}
	target, flattened := rules.Link()
	if flattened {
		if rules, err = b.ruleFile(path.Join(path.Dir(file), target)); err != nil {
			b.skip(file, "it holds only the path %s, as a symlink does once it is copied, and that cannot be read: %s", target, disk.Cause(err))
		}
		if rules == nil {
			return nil
		}
	}
	how := describe(rules.Document)
	if flattened || rules.Unopened {
		how.clients = nil
	}
	if how.scope, err = b.scope(file, base, how.scope); err != nil {
		return err
	}
	b.addUse(rules, how, 0)
	return nil
}

// scope turns the globs of a file in base into project paths. With none, the scope is base.
func (b *Batch) scope(file, base string, globs []string) ([]string, error) {
	var scope []string
	for _, pattern := range globs {
		if strings.HasPrefix(pattern, "!") {
			b.skip(file, "the exclusion %s: a scope has none, so the rule applies there too", pattern)
			continue
		}
		rel, inside := paths.Relative(b.in.view.Project().Root, glob.Translate(strings.TrimPrefix(pattern, "/")))
		switch {
		case !inside:
			return nil, fmt.Errorf("its glob %s leads outside the project", pattern)
		case glob.Foreign(rel) != "":
			return nil, fmt.Errorf("its glob %s has the syntax %q, which is not supported: %s", pattern, glob.Foreign(rel), glob.ForeignFix)
		case !glob.Valid(rel):
			return nil, fmt.Errorf("its glob %s has a bracket or a brace that does not close", pattern)
		case !strings.HasPrefix(rel, base+"/"):
			rel = path.Join(base, rel)
		}
		scope = append(scope, rel)
	}
	if len(scope) == 0 && base != "." {
		scope = []string{base + "/**"}
	}
	return scope, nil
}

// addUse records a use, and passes it on to the files that this one imports.
func (b *Batch) addUse(rules *ruleFile, how use, hops int) {
	key := fmt.Sprint(how)
	if fewest, seen := rules.followed[key]; seen && fewest <= hops {
		return
	}
	rules.followed[key] = hops
	rules.uses = append(rules.uses, how)

	how.clients = slices.DeleteFunc(slices.Clone(how.clients), func(client string) bool { return client != claude && client != gemini })
	if len(how.clients) == 0 {
		return
	}
	for _, target := range rules.Imports {
		if imported := b.imported(rules.path, target, hops); imported != nil {
			inherited := how
			if _, _, scoped := within(imported.path, claudeRulesFolder); len(how.scope) == 0 && !scoped {
				inherited.scope, _ = b.scope(imported.path, ".", atAnyDepth(imported.Globs))
			}
			b.addUse(imported, inherited, hops+1)
		}
	}
}

// imported reads the file that an @path names, or reports why not.
func (b *Batch) imported(file, target string, hops int) *ruleFile {
	rel := path.Join(path.Dir(file), target)
	_, denied := b.in.view.Files.Clean(rel)
	switch {
	case path.IsAbs(target) || strings.HasPrefix(target, "~"):
		b.skip(file, "@%s: it is outside the project", target)
	case denied != "":
		b.skip(file, "@%s: it is %s", target, denied)
	case !b.in.exists(rel):
		if hasExt(target, ".md", ".mdc", ".txt") { // Anything else is more likely a handle or a package.
			b.skip(file, "@%s: there is no such file", target)
		}
	case !hasExt(target, ".md", ".mdc", ".markdown", ".txt", ".cursorrules", ""):
		b.skip(file, "@%s: it is code or data, not rules", target)
	case hops == maxHops:
		b.skip(file, "@%s: clients follow only %d imports in a row", target, maxHops)
	default:
		rules, err := b.ruleFile(rel)
		if err != nil {
			b.skip(file, "@%s: %s", target, disk.Cause(err))
		}
		return rules
	}
	return nil
}

// addContext takes in what a reading of the whole project found.
func (b *Batch) addContext(others map[string]*ruleFile) {
	for name, other := range others {
		if own := b.ruleFiles[name]; own == nil {
			other.context, b.ruleFiles[name] = true, other
		} else if len(other.uses) > 0 {
			own.uses = other.uses
		}
	}
}

// reach combines a file's uses: the widest scope, and the clients that load it for all of that scope.
func (r *ruleFile) reach() use {
	reach := use{onRequest: true}
	everywhere := false
	for _, how := range r.uses {
		reach.onRequest = reach.onRequest && how.onRequest
	}
	for _, how := range r.uses {
		if how.onRequest == reach.onRequest {
			everywhere = everywhere || len(how.scope) == 0
			reach.scope = schemas.Union(reach.scope, how.scope...)
		}
	}
	if everywhere {
		reach.scope = nil
	}
	for _, how := range r.uses {
		if len(how.scope) == 0 || len(schemas.Union(nil, how.scope...)) == len(reach.scope) {
			reach.clients = schemas.Union(reach.clients, how.clients...)
		}
	}
	slices.Sort(reach.clients)
	return reach
}
