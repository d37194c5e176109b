// Package front reads and edits the YAML front matter of a Markdown file.
//
// The forms that people and Cairn write are read here, faster than
// a full parser and with room for what YAML refuses, such as an unquoted **/*.go.
// Every other form goes to the YAML library.
package front

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/loose"
)

// Document is a Markdown file, split so that one key can change and the rest keep their look.
type Document struct {
	// Present says whether the file has front matter.
	Present bool
	// Body is all that follows the front matter.
	Body string

	entries []entry
}

// entry is one top-level key with its lines or, with no key, comments and blank lines.
type entry struct {
	text     string
	value    loose.Value
	comments []string
}

// Parse splits text, which has LF line ends. With an error, the document holds the keys that could be read.
func Parse(text string) (Document, error) {
	first, rest, _ := strings.Cut(strings.TrimLeft(text, " \t\n"), "\n")
	switch strings.TrimSpace(first) {
	case "---":
	case "+++":
		return Document{}, errors.New("its front matter is TOML, and Cairn reads YAML between two lines of ---")
	default:
		return Document{Body: text}, nil
	}
	firstLine := 1 + strings.Count(text[:len(text)-len(rest)], "\n")
	end := 0
	for line := range strings.Lines(rest) {
		if mark := strings.TrimRight(line, " \t\n"); mark == "---" || mark == "..." {
			entries, err := parseEntries(rest[:end], firstLine)
			if err != nil {
				err = fmt.Errorf("its front matter is not valid YAML: %w", err)
			}
			return Document{Present: true, Body: rest[end+len(line):], entries: entries}, err
		}
		end += len(line)
	}
	return Document{}, errors.New("its front matter has no closing line of ---")
}

func parseEntries(header string, firstLine int) ([]entry, error) {
	if needsWholeParse(header) {
		return libraryEntries(header, firstLine)
	}
	entries := make([]entry, 0, 8)
	var firstErr error
	for at, line := 0, firstLine; at < len(header); {
		text := header[at : at+entryLength(header[at:])]
		parsed, err := parseEntry(text, line)
		if firstErr == nil {
			firstErr = err
		}
		entries = append(entries, parsed...)
		at, line = at+len(text), line+strings.Count(text, "\n")
	}
	if firstErr != nil {
		// Quoted text may run on over lines that look like keys.
		if whole, err := libraryEntries(header, firstLine); err == nil {
			return whole, nil
		}
	}
	return entries, firstErr
}

func parseEntry(text string, line int) ([]entry, error) {
	if isAside(text) {
		return []entry{{text: text}}, nil
	}
	quick := reader{text: text}
	if value, ok := quick.entry(); ok {
		return []entry{{text: text, value: value, comments: quick.comments}}, nil
	}
	entries, err := libraryEntries(text, line)
	if len(entries) == 1 {
		entries[0].text = text
	}
	return entries, err
}

// isAside reports whether text starts with a comment or a blank line.
func isAside(text string) bool {
	rest := strings.TrimLeft(text, " \t")
	return rest == "" || rest[0] == '#' || rest[0] == '\n'
}

// entryLength is the length of the first entry: an aside, or a key's line with all that continues it.
func entryLength(header string) int {
	length, seen, open := 0, 0, 0
	for line := range strings.Lines(header) {
		switch {
		case seen == 0 && isAside(line):
			return len(line)
		case seen == 0:
			if _, value, _ := strings.Cut(line, ": "); strings.HasPrefix(strings.TrimSpace(value), "[") {
				open = strings.Count(value, "[") - strings.Count(value, "]")
			}
		case line[0] == '#' || strings.TrimSpace(line) == "" && seen > length:
			seen += len(line)
			continue
		case strings.IndexByte(" \t\n-]}", line[0]) < 0 && (open <= 0 || strings.Contains(line, ": ")):
			return length
		case open > 0:
			open += strings.Count(line, "[") - strings.Count(line, "]")
		}
		seen += len(line)
		length = seen
	}
	return length
}

// Value is the front matter as one object.
func (d Document) Value() loose.Value {
	object := loose.Value{Kind: loose.Object, Items: make([]loose.Value, 0, len(d.entries))}
	for _, entry := range d.entries {
		if entry.value.Key != "" {
			object.Items = append(object.Items, entry.value)
		}
	}
	return object
}

// Set gives a key, in whatever spelling the file has it, a new value; a Null one removes it. Its comments stay.
func (d *Document) Set(value loose.Value) {
	folded := loose.Fold(value.Key)
	at := slices.IndexFunc(d.entries, func(e entry) bool { return loose.Fold(e.value.Key) == folded })
	if at < 0 {
		at = len(d.entries)
		d.entries = append(d.entries, entry{})
	}
	comments := d.entries[at].comments
	changed := entry{text: commentLines(comments), comments: comments}
	if value.Kind != loose.Null {
		changed.value = value
		changed.text += emitEntry(value)
	}
	d.entries[at] = changed
}

// String is the whole file.
func (d Document) String() string {
	var text strings.Builder
	text.WriteString("---\n")
	for _, entry := range d.entries {
		text.WriteString(entry.text)
	}
	text.WriteString("---\n")
	text.WriteString(d.Body)
	return text.String()
}
