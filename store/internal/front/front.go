// Package front reads and edits the YAML front matter of a Markdown file. The YAML
// library reads it, after quote has quoted what people leave unquoted, such as **/*.go.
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
			entries, err := readEntries(rest[:end], firstLine)
			if err != nil {
				err = fmt.Errorf("its front matter is not valid YAML: %w", err)
			}
			return Document{Present: true, Body: rest[end+len(line):], entries: entries}, err
		}
		end += len(line)
	}
	return Document{}, errors.New("its front matter has no closing line of ---")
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
