package loose

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// field is what the tags say of one struct field.
type field struct {
	name     string
	index    []int
	enum     []string
	required bool
	text     bool
}

// layout is what the tags say of a struct.
type layout struct {
	fields []field
	names  []string
	byName map[string]int // by name and by folded name
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(structType reflect.Type) *layout {
	if known, ok := layouts.Load(structType); ok {
		return known.(*layout)
	}
	made := &layout{byName: map[string]int{}}
	for _, member := range reflect.VisibleFields(structType) {
		name, options, _ := strings.Cut(member.Tag.Get("json"), ",")
		if name == "-" || !member.IsExported() || member.Anonymous && name == "" {
			continue
		}
		if name == "" {
			name = member.Name
		}
		described := field{name: name, index: member.Index, required: !strings.Contains(options, "omit"), text: member.Type.Kind() == reflect.String}
		for option := range strings.SplitSeq(member.Tag.Get("jsonschema"), ",") {
			if choice, ok := strings.CutPrefix(option, "enum="); ok {
				described.enum = append(described.enum, choice)
			}
		}
		made.byName[name], made.byName[Fold(name)] = len(made.fields), len(made.fields)
		made.fields = append(made.fields, described)
		made.names = append(made.names, name)
	}
	layouts.Store(structType, made)
	return made
}

func (l *layout) find(key string) (int, bool) {
	at, ok := l.byName[key]
	if !ok {
		at, ok = l.byName[Fold(key)]
	}
	return at, ok
}

// shorthand is the field that a bare text stands for: the first that holds free text and is not an id.
func (l *layout) shorthand() (string, bool) {
	at := slices.IndexFunc(l.fields, func(f field) bool { return f.text && f.enum == nil && f.name != "id" })
	if at < 0 {
		return "", false
	}
	return l.names[at], true
}

// Names lists the JSON names of the fields of T, in order. The list is shared: do not change it.
func Names[T any]() []string { return layoutOf(reflect.TypeFor[T]()).names }

// Fold drops what varies in the spelling of one name: letter case and word separators.
func Fold(name string) string {
	return strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || unicode.IsSpace(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}

// SameName reports whether two names fold to the same.
func SameName(a, b string) bool {
	if a != "" && b != "" && a[0] >= 'a' && a[0] <= 'z' && b[0] >= 'a' && b[0] <= 'z' && a[0] != b[0] {
		return false // Most pairs end here, with nothing allocated.
	}
	return a == b || Fold(a) == Fold(b)
}

// Nearest gives the known name that is most like name, and the number of edits between them.
func Nearest(name string, known []string) (nearest string, edits int) {
	name = Fold(clipped(name))
	best := -1
	for _, candidate := range known {
		folded := Fold(candidate)
		distance := levenshtein.ComputeDistance(name, folded)
		// "next" is nearer to "nextAction" than to "text", whatever the edits say.
		score := 2*distance + 1
		if min(len(name), len(folded)) > 1 && (strings.Contains(folded, name) || strings.Contains(name, folded)) {
			score = min(score, 2+distance/4)
		}
		if best < 0 || score < best {
			nearest = candidate
			edits = distance
			best = score
		}
	}
	return nearest, edits
}
