package record

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/schemas/loose"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/paths"
)

// SplitList splits "src/**, *.{ts,tsx}" at the commas and line ends that are outside braces and brackets.
func SplitList(text string) []string {
	var parts, pieces []string
	open := 0
	for piece := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == '\n' }) {
		pieces = append(pieces, strings.TrimSpace(piece))
		open += strings.Count(piece, "{") + strings.Count(piece, "[") - strings.Count(piece, "}") - strings.Count(piece, "]")
		if open <= 0 {
			parts = append(parts, strings.Join(pieces, ","))
			pieces = nil
			open = 0
		}
	}
	return slices.DeleteFunc(append(parts, strings.Join(pieces, ",")), func(part string) bool { return part == "" })
}

// splitLists makes a list of each named key that was written as one comma-separated text.
func splitLists(keys loose.Value, names ...string) {
	for i, key := range keys.Items {
		if !strings.ContainsAny(key.Text, ",\n") || strings.HasPrefix(key.Text, `["`) || !slices.Contains(names, loose.Fold(key.Key)) {
			continue
		}
		keys.Items[i] = textList(key.Key, SplitList(key.Text))
	}
}

func textList(key string, texts []string) loose.Value {
	list := loose.Value{Kind: loose.List, Key: key}
	for _, text := range texts {
		list.Items = append(list.Items, loose.Value{Kind: loose.String, Text: text})
	}
	return list
}

// cleaning brings the paths of one record to their clean form, and keeps the first error.
type cleaning struct{ err error }

func (c *cleaning) refuse(field, given, cause, fix string) {
	if c.err == nil {
		c.err = schemas.BadInput(field, fmt.Sprintf("%q %s", given, cause), fix)
	}
}

func (c *cleaning) path(field, given string) string {
	if strings.TrimSpace(given) == "" {
		return ""
	}
	if excess := glob.Excess(given); excess != "" {
		c.refuse(field, plain.Cut(given, 80), excess, "give a shorter path, or use a wildcard")
		return "."
	}
	clean, inside := paths.Relative("", given)
	if !inside {
		c.refuse(field, given, "is absolute or leads outside the project", "write it relative to the project's root, with no leading slash")
	}
	return clean
}

func (c *cleaning) pattern(field, given string) string {
	clean := c.path(field, given)
	switch {
	case strings.HasPrefix(clean, "!"):
		c.refuse(field, given, "is a negation, which is not supported", "list only what is included; a check's inputs can be narrowed with exclude")
	case strings.ContainsFunc(clean, unicode.IsControl):
		c.refuse(field, given, "holds a control character", "separate folders with /, since a backslash in double quotes starts an escape")
	case strings.ContainsAny(clean, "“”‘"):
		c.refuse(field, given, "has typographic quotes", "use straight quotes, or none")
	case glob.Foreign(clean) != "":
		c.refuse(field, given, fmt.Sprintf("has the glob syntax %q, which is not supported", glob.Foreign(clean)), glob.ForeignFix)
	case glob.Excess(glob.Translate(clean)) != "":
		c.refuse(field, given, glob.Excess(glob.Translate(clean)), "use a wildcard")
	case !glob.Valid(clean):
		c.refuse(field, given, "is not a valid glob", "close each [ and {; [[] matches a bracket itself")
	}
	return clean
}

// ref cleans the file of a source or cite, and leaves the place in it alone.
func (c *cleaning) ref(field, given string) string {
	if strings.Contains(given, "://") {
		return given
	}
	file, place, placed := strings.Cut(given, "#")
	file = c.path(field, file)
	if placed {
		return file + "#" + place
	}
	return file
}

// each cleans a list in place and drops its empty entries.
func each(field string, list []string, clean func(field, given string) string) []string {
	for i, given := range list {
		list[i] = clean(field, given)
	}
	list = slices.DeleteFunc(list, func(entry string) bool { return entry == "" })
	if len(list) == 0 {
		return nil
	}
	return list
}

// CleanPatterns gives paths and globs as a record holds them. The error is a *schemas.InputError.
func CleanPatterns(field string, patterns []string) ([]string, error) {
	var clean cleaning
	patterns = each(field, slices.Clone(patterns), clean.pattern)
	return patterns, clean.err
}

// recordID is the id in a reference to a record, which people also write as its file's name.
func recordID(_, given string) string { return strings.TrimSuffix(strings.TrimSpace(given), ".md") }
