package importer

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/tools/internal/rulefile"
)

// ruleOrigin starts the origin of a proposal from one of the project's own rule files.
const ruleOrigin = schemas.RuleFileOrigin

// proposal is a section of a rule file, on its way to being an item.
type proposal struct {
	item   *schemas.Item
	file   *ruleFile
	lines  []string // the gist of each line of the section
	wanted bool
}

// proposeRules turns the rule files into items. A rule that several files repeat becomes one.
func (b *Batch) proposeRules() {
	var proposals []*proposal
	alike := map[string][]*proposal{}
	for _, name := range slices.Sorted(maps.Keys(b.ruleFiles)) {
		for _, next := range b.sections(b.ruleFiles[name]) {
			key := scopeKey(next.item) + next.lines[0]
			// Only the latest few are compared, so that a file of like sections costs no more than another.
			rivals := alike[key][max(len(alike[key])-32, 0):]
			if at := slices.IndexFunc(rivals, func(first *proposal) bool { return first.absorb(next) }); at >= 0 {
				b.repeats(name, rivals[at].file.path)
				continue
			}
			proposals = append(proposals, next)
			alike[key] = append(alike[key], next)
		}
	}
	for _, p := range proposals {
		if p.wanted {
			b.addItem(p.file.path, p.item)
		}
	}
}

// repeats reports that a file has a rule that is listed under another.
func (b *Batch) repeats(file, first string) {
	if at := slices.IndexFunc(b.report.Files, func(read schemas.ImportedFile) bool { return read.Path == file }); at >= 0 {
		b.report.Files[at].SameAs = schemas.Union(b.report.Files[at].SameAs, first)
	}
}

func scopeKey(item *schemas.Item) string {
	return fmt.Sprintln(item.Kind, slices.Sorted(slices.Values(item.Paths)))
}

func (b *Batch) sections(file *ruleFile) []*proposal {
	if len(file.uses) == 0 {
		return nil
	}
	sections := file.Sections()
	reach := file.reach()
	if len(sections) == 0 && len(file.Imports) == 0 && !file.context {
		b.skip(file.path, "it holds no rule")
		b.report.Files = slices.DeleteFunc(b.report.Files, func(read schemas.ImportedFile) bool { return read.Path == file.path })
	}
	var proposals []*proposal
	counts := map[string]int{}
	for i, section := range sections {
		trail := strings.Join(section.Trail, "\n")
		counts[trail]++
		item := &schemas.Item{Kind: schemas.ItemPolicy, Paths: reach.scope, Text: sentence("\n\n", lead(file, reach, section, i == 0), section.Text)}
		if reach.onRequest {
			item.Kind = schemas.ItemReference
		}
		if b.in.foreign {
			item.Origin = b.in.label(file.path)
		} else {
			item.Origin = ruleOrigin + file.path
			item.Sources = []string{b.source(file, section)}
			item.LoadedBy = file.loaders(reach, section)
		}
		item.ID = stableID(hint(file.path, section), item.Origin, trail, strconv.Itoa(counts[trail]))
		proposals = append(proposals, &proposal{item: item, file: file, lines: gists(section.Text), wanted: !file.context})
	}
	return proposals
}

// lead says what a section cannot say by itself: where it stood, and when it applies.
func lead(file *ruleFile, reach use, section rulefile.Section, first bool) string {
	var when, where string
	if reach.onRequest {
		when = labelled("When relevant:", file.Description)
	} else if first && !strings.Contains(section.Text, file.Description) {
		when = file.Description
	}
	if len(section.Above) > 0 {
		where = "(" + strings.Join(section.Above, " > ") + ")"
	}
	return sentence("\n", when, where)
}

// hint is the readable part of a section's id: its heading, or else its file.
func hint(file string, section rulefile.Section) string {
	name, _, _ := strings.Cut(strings.TrimPrefix(path.Base(file), "."), ".")
	if len(section.Trail) > 0 && !strings.HasSuffix(section.Trail[len(section.Trail)-1], ".md") {
		return section.Trail[len(section.Trail)-1]
	}
	if name == strings.ToUpper(name) {
		return path.Base(path.Dir(file)) + " " + name
	}
	return name
}

// source names no more of the file than the section, so that one edit unsettles one rule.
func (b *Batch) source(file *ruleFile, section rulefile.Section) string {
	if section.Whole || bytes.ContainsRune(file.text, '\r') { // A cite counts only lines that end in LF.
		return file.path
	}
	if section.Titled {
		ref := file.path + "#" + section.Trail[len(section.Trail)-1]
		// The heading serves only where a cite of it covers the same lines, give or take a closing rule.
		pinned, err := b.project.Cites.Pin(ref)
		if extra := pinned.Lines - (section.Last - section.First + 1); err == nil && extra >= 0 && extra <= 3 {
			return ref
		}
	}
	return fmt.Sprintf("%s:%d-%d", file.path, section.First, section.Last)
}

// loaders are the clients that load this section by themselves.
func (r *ruleFile) loaders(reach use, section rulefile.Section) []string {
	clients := slices.Clone(reach.clients)
	if len(r.text) > codexReads && bytes.Count(r.text[:codexReads], []byte("\n")) < section.Last {
		clients = slices.DeleteFunc(clients, func(client string) bool { return client == codex })
	}
	return clients
}

func gists(text string) []string {
	var lines []string
	for row := range strings.Lines(text) {
		if gist := schemas.Gist(strings.TrimLeft(row, "#")); gist != "" {
			lines = append(lines, gist)
		}
	}
	if len(lines) == 0 {
		return []string{text}
	}
	return lines
}

// absorb takes in another file's copy of the rule: the same lines, or those and a few more.
// The longer text is kept.
func (p *proposal) absorb(other *proposal) bool {
	long, short := p, other
	if len(other.lines) > len(p.lines) {
		long, short = other, p
	}
	if p.file == other.file || len(short.lines)*5 < len(long.lines)*4 || !subsequence(short.lines, long.lines) {
		return false
	}
	loadedBy := long.item.LoadedBy
	// The other client misses the extra lines, unless they only say where the copy came from.
	if len(short.lines) == len(long.lines) || strings.Contains(long.item.Text, short.file.path) {
		loadedBy = slices.SortedFunc(slices.Values(schemas.Union(loadedBy, short.item.LoadedBy...)), cmp.Compare)
	}
	p.item.Text = long.item.Text
	p.item.LoadedBy = loadedBy
	p.lines = long.lines
	p.item.Sources = schemas.Union(p.item.Sources, other.item.Sources...)
	p.wanted = p.wanted || other.wanted
	return true
}

func subsequence(short, long []string) bool {
	for _, line := range long {
		if len(short) > 0 && short[0] == line {
			short = short[1:]
		}
	}
	return len(short) == 0
}
