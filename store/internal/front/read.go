package front

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cairn/cairn/schemas"
)

// readEntries reads a header that starts at this line of its file. With an error it
// gives the keys that can be read alone, so that a broken rule keeps its scope.
func readEntries(header string, firstLine int) ([]entry, error) {
	entries, wholeErr := readMapping(header, firstLine)
	if wholeErr == nil {
		return entries, nil
	}
	var firstErr error
	line := firstLine
	for _, piece := range splitAtKeys(header) {
		read, err := readMapping(piece, line)
		entries = append(entries, read...)
		firstErr = cmp.Or(firstErr, err)
		line += strings.Count(piece, "\n")
	}
	// The library often notices a fault only at a later key, and the piece tells where it is.
	if errors.Is(wholeErr, errTooLarge) {
		return entries, wholeErr
	}
	return entries, cmp.Or(firstErr, wholeErr)
}

// splitAtKeys cuts a header before each line that starts with a key.
func splitAtKeys(header string) (pieces []string) {
	start, at := 0, 0
	for line := range strings.Lines(header) {
		if at > 0 && keyLength(line) > 0 {
			pieces = append(pieces, header[start:at])
			start = at
		}
		at += len(line)
	}
	return append(pieces, header[start:])
}

var errTooLarge = fmt.Errorf("nests past the limit of %d levels, or repeats an anchor too often", schemas.MaxNesting)

func readMapping(text string, firstLine int) ([]entry, error) {
	lines := slices.Collect(strings.Lines(text))
	if !slices.ContainsFunc(lines, func(line string) bool { return !isAside(line) }) {
		return []entry{{text: text}}, nil
	}
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(quote(text)), &document); err != nil {
		if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, fmt.Errorf("line %d: %s", firstLine+min(max(fault.Mark.Line, 1), len(lines))-1, fault.Message)
		}
		return nil, fmt.Errorf("line %d: %w", firstLine, err)
	}
	if len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return nil, fmt.Errorf(`line %d is not of the form "key: value"`, firstLine)
	}

	mapping := document.Content[0]
	reading := conversion{room: 2*len(text) + 1000}
	reading.keepComments(&document)
	reading.keepComments(mapping)
	var entries []entry
	var starts []int
	for pair := range slices.Chunk(mapping.Content, 2) {
		value := reading.member(pair[0], pair[1], 1)
		if reading.room < 0 {
			return nil, fmt.Errorf("line %d %w", firstLine+pair[0].Line-1, errTooLarge)
		}
		entries = append(entries, entry{value: value, comments: reading.comments})
		starts = append(starts, pair[0].Line-1)
		reading.comments = nil
	}

	// One key can be rewritten alone only if each has lines of its own, and none refers to another.
	if mapping.Style == yaml.FlowStyle || mapping.Column > 1 || reading.aliased || strings.ContainsAny(text, "\u0085\u2028\u2029") {
		for i, e := range entries {
			entries[i].text = commentLines(e.comments) + emitEntry(e.value)
		}
		return entries, nil
	}
	return withOwnLines(entries, starts, lines), nil
}

// withOwnLines gives each entry the lines from its start to the next one's. The comments
// and blank lines between two keys become entries of their own.
func withOwnLines(keys []entry, starts []int, lines []string) []entry {
	entries := make([]entry, 0, len(keys)+1)
	aside := func(lines []string) {
		if len(lines) > 0 {
			entries = append(entries, entry{text: strings.Join(lines, "")})
		}
	}
	aside(lines[:starts[0]])
	starts = append(starts, len(lines))
	for i, key := range keys {
		own := lines[starts[i]:starts[i+1]]
		end := len(own)
		for end > 1 && (own[end-1][0] == '#' || strings.TrimSpace(own[end-1]) == "") {
			end--
		}
		key.text = strings.Join(own[:end], "")
		key.comments = slices.DeleteFunc(key.comments, func(comment string) bool { return !strings.Contains(key.text, comment) })
		entries = append(entries, key)
		aside(own[end:])
	}
	return entries
}

// isAside reports whether a line is blank or a comment.
func isAside(line string) bool {
	rest := strings.TrimLeft(line, " \t\n")
	return rest == "" || rest[0] == '#'
}
