package merge

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

func same[T any](x, y T) bool { return reflect.DeepEqual(x, y) }

// value takes the side that changed, and asks both when each changed in its own way.
func value[T any](base, a, b T, both func(a, b T) T) T {
	switch {
	case same(a, b) || same(base, a):
		return b
	case same(base, b):
		return a
	}
	return both(a, b)
}

func second[T any](_, b T) T { return b }

// text keeps both texts where both sides rewrote it.
func text(base, a, b string) string { return value(base, a, b, joinBy("\n")) }

// joinBy joins two texts, unless one already holds the other as a part, which keeps repeated merges from growing it.
func joinBy(separator string) func(a, b string) string {
	holds := func(whole, part string) bool {
		return part == "" || strings.Contains(separator+whole+separator, separator+part+separator)
	}
	return func(a, b string) string {
		switch {
		case holds(b, a):
			return b
		case holds(a, b):
			return a
		}
		return a + separator + b
	}
}

func byKey[T any](entries []T, key func(T) string) map[string]T {
	index := make(map[string]T, len(entries))
	for _, entry := range entries {
		index[key(entry)] = entry
	}
	return index
}

// list merges entries by key. One that a side removed goes, unless the other side changed it.
func list[T any](base, a, b []T, key func(T) string, both func(a, b T) T) []T {
	inBase := byKey(base, key)
	inA := byKey(a, key)
	inB := byKey(b, key)
	var merged []T
	done := make(map[string]bool, len(a)+len(b))
	for _, entry := range slices.Concat(base, a, b) {
		k := key(entry)
		if done[k] {
			continue
		}
		done[k] = true
		old, existed := inBase[k]
		x, keptByA := inA[k]
		y, keptByB := inB[k]
		switch {
		case keptByA && keptByB:
			merged = append(merged, value(old, x, y, both))
		case keptByA && (!existed || !same(old, x)):
			merged = append(merged, x)
		case keptByB && (!existed || !same(old, y)):
			merged = append(merged, y)
		}
	}
	return merged
}

// set merges entries that are their own key.
func set[T any](base, a, b []T) []T {
	return list(base, a, b, func(entry T) string { return schemas.Digest(entry) }, second)
}

func table(base, a, b map[string]string) map[string]string {
	type row struct{ key, value string }
	rows := func(table map[string]string) (all []row) {
		for _, key := range slices.Sorted(maps.Keys(table)) {
			all = append(all, row{key, table[key]})
		}
		return all
	}
	merged := map[string]string{}
	for _, r := range list(rows(base), rows(a), rows(b), func(r row) string { return r.key }, second) {
		merged[r.key] = r.value
	}
	if len(merged) == 0 {
		return nil
	}
	return merged
}
