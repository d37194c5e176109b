// Package rulefile reads the Markdown files in which coding agents keep their
// rules: the scope that they declare, the files that they import, their sections.
package rulefile

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/store/record"
)

// Document is a parsed rule file.
type Document struct {
	Globs       []string
	Always      bool
	Description string
	// Imports are the paths named as @path outside code, in regions that are cut too. Not all need be files.
	Imports []string
	// Unopened is set when the front matter lacks its first ---, so that no client reads it.
	Unopened bool

	lines []line
	cut   bool // some lines belong to a tool, so the file as a whole is not the rules' source
}

// line is one line of the file. Those that hold no rule are blank, so that numbers stay true.
type line struct {
	text   string
	fenced bool // in a code block, its fences included
	opens  bool // the first line of a code block
	level  int  // of a heading
	title  string
}

func (l line) blank() bool { return strings.TrimSpace(l.text) == "" }

// header has each client's name for the scope. People copy files between clients, so all are read everywhere.
type header struct {
	Paths       []string `json:"paths,omitempty"`
	Globs       []string `json:"globs,omitempty"`
	ApplyTo     []string `json:"applyTo,omitempty"`
	AlwaysApply bool     `json:"alwaysApply,omitempty"`
	Description string   `json:"description,omitempty"`
}

// Parse reads a rule file, given as UTF-8 with LF line ends.
func Parse(text string) (*Document, error) {
	doc := &Document{Unopened: unopenedHeader(text)}
	opened := text
	if doc.Unopened {
		opened = "---\n" + text
	}
	var head header
	body, err := record.FrontMatter([]byte(opened), &head)
	if err != nil {
		return nil, err
	}
	doc.Always = head.AlwaysApply
	doc.Description = strings.TrimSpace(head.Description)
	doc.Globs = splitGlobs(strings.Join(slices.Concat(head.Paths, head.Globs, head.ApplyTo), ","))

	start := max(strings.LastIndex(text, body), 0)
	start = strings.LastIndexByte(text[:start], '\n') + 1
	if strings.TrimSpace(body) == "" {
		start = len(text)
	}
	doc.lines = scan(strings.Repeat("\n", strings.Count(text[:start], "\n")) + text[start:])
	doc.Imports = importsOf(doc.lines)
	return doc, nil
}

// unopenedHeader reports whether a file starts with `key: value` lines, one of them a scope, and then ---.
func unopenedHeader(text string) bool {
	scoped := false
	for row := range strings.Lines(text) {
		key, _, found := strings.Cut(row, ":")
		switch {
		case strings.TrimSpace(row) == "---":
			return scoped
		case strings.HasPrefix(strings.TrimSpace(row), "- ") && scoped:
		case !found || strings.ContainsAny(key, " #"):
			return false
		case slices.Contains([]string{"paths", "globs", "applyTo"}, key):
			scoped = true
		}
	}
	return false
}

// splitGlobs takes one list of all the ways to write several: as entries, or with commas, quoted or not.
func splitGlobs(list string) []string {
	var globs []string
	for _, glob := range record.SplitList(list) {
		glob = strings.Trim(glob, " \"'`")
		if glob != "" && !slices.Contains(globs, glob) {
			globs = append(globs, glob)
		}
	}
	return globs
}

// Cut leaves out each region from a line that starts with begin to one that
// starts with end, and reports whether there was one.
func (d *Document) Cut(begin, end string) bool {
	found, from := false, -1
	for i, l := range d.lines {
		switch text := strings.TrimSpace(l.text); {
		case l.fenced:
		case from >= 0 && strings.HasPrefix(text, end):
			clear(d.lines[from : i+1])
			found = true
			from = -1
			d.cut = true
		case from < 0 && strings.HasPrefix(text, begin):
			from = i
		}
	}
	return found
}

// DropEmptyHeadings leaves out the headings of a template that nobody has filled in.
func (d *Document) DropEmptyHeadings() {
	next := line{level: 1}
	for i, l := range slices.Backward(d.lines) {
		switch {
		case l.level > 0 && next.level > 0 && next.level <= l.level:
			d.lines[i] = line{}
		case l.level > 0 || l.says():
			next = l
		}
	}
}

// Link gives the path in a file that holds nothing else: a symlink, checked out where there are none.
func (d *Document) Link() (string, bool) {
	words := strings.Fields(join(d.lines))
	if len(words) != 1 || strings.ContainsAny(words[0], "@:()[]`") {
		return "", false
	}
	return words[0], strings.HasSuffix(words[0], ".md") || strings.HasSuffix(words[0], ".mdc") || strings.HasPrefix(words[0], "../")
}
