// Package glob is the one dialect of `paths`, `inputs`, `exclude` and imports.
//
// Patterns and paths are clean, slash-separated and relative to the project's root, which is ".".
// What matches a folder includes all that is under it. `*`, `?` and `[a-z]` stay inside one part of
// a path, `**` as a whole part crosses folders, and `{a,b}` gives alternatives. A part also matches
// the name that it spells, so app/[id] names that route folder.
package glob

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Past these, matching a path would take time out of all proportion to its length.
const (
	maxBytes        = 4096
	maxAlternatives = 1024
)

const wildcards = "*?[{"

// Excess says which limit a path or a pattern is past, or gives "".
func Excess(pattern string) string {
	switch {
	case len(pattern) > maxBytes:
		return fmt.Sprintf("is past the limit of %d bytes", maxBytes)
	case strings.Contains(pattern, "{") && len(expand(pattern, everyGroup)) > maxAlternatives:
		return fmt.Sprintf("has braces that give more than %d alternatives", maxAlternatives)
	}
	return ""
}

// Valid reports whether each bracket and brace of a pattern is closed.
func Valid(pattern string) bool { return doublestar.ValidatePattern(pattern) }

// HasWildcard reports whether a path is a pattern. Brackets alone do not count: they are more often a route folder.
func HasWildcard(path string) bool { return strings.ContainsAny(path, "*?{") }

// Everything reports whether a pattern names the whole project.
func Everything(pattern string) bool {
	return pattern == "." || pattern == "*" || pattern == "**" || pattern == "**/*"
}

// Subtree gives one spelling to the patterns that mean a folder and all under it. The whole project is "".
func Subtree(pattern string) string {
	pattern = path.Clean("/" + strings.ReplaceAll(pattern, `\`, "/"))
	return strings.TrimPrefix(strings.TrimSuffix(pattern, "/**"), "/")
}

// Anchor gives the path that all of a pattern's matches are at or under, and whether wildcards follow it.
func Anchor(pattern string) (anchor string, wild bool) {
	anchor = Subtree(pattern)
	first := strings.IndexAny(anchor, wildcards)
	if first < 0 {
		return anchor, false
	}
	return anchor[:max(strings.LastIndexByte(anchor[:first], '/'), 0)], true
}

// Match reports whether a pattern names a file, or a folder above it.
func Match(pattern, file string) bool {
	if differAtStart(pattern, file) {
		return false
	}
	if !strings.Contains(pattern, "{") {
		return matchParts(pattern, file)
	}
	return slices.ContainsFunc(expand(pattern, crossesParts), func(spelling string) bool { return matchParts(spelling, file) })
}

// differAtStart settles most pairs by their first plain characters.
func differAtStart(a, b string) bool {
	if a == "." || b == "." {
		return false
	}
	for i := range min(len(a), len(b)) {
		if isWildcard(a[i]) || isWildcard(b[i]) {
			return false
		}
		if a[i] != b[i] {
			return true
		}
	}
	return false
}

func isWildcard(c byte) bool { return c == '*' || c == '?' || c == '[' || c == '{' }

func matchParts(pattern, file string) bool {
	// After a mismatch, the last ** takes one more part of the file.
	var afterStars, underStars string
	for pattern != "" {
		part, rest, _ := strings.Cut(pattern, "/")
		name, below, _ := strings.Cut(file, "/")
		switch {
		case part == "." || part == "":
			pattern = rest
		case part == "**":
			pattern = rest
			afterStars = rest
			underStars = file
		case file != "" && matchPart(part, name):
			pattern, file = rest, below
		case underStars != "":
			_, underStars, _ = strings.Cut(underStars, "/")
			pattern, file = afterStars, underStars
		default:
			return false
		}
	}
	return true
}

// matchPart matches what stands between two slashes.
func matchPart(part, name string) bool {
	if part == name {
		return true
	}
	if suffix, starred := strings.CutPrefix(part, "*"); starred && !strings.ContainsAny(suffix, wildcards) {
		return strings.HasSuffix(name, suffix)
	}
	return strings.ContainsAny(part, wildcards) && doublestar.MatchUnvalidated(part, name)
}

// partsOf splits a pattern, without the parts that add nothing: empty ones, ".", a repeated ** and a final one.
func partsOf(pattern string) []string {
	parts := slices.DeleteFunc(strings.Split(pattern, "/"), func(part string) bool { return part == "" || part == "." })
	parts = slices.CompactFunc(parts, func(a, b string) bool { return a == "**" && b == "**" })
	if last := len(parts) - 1; last >= 0 && parts[last] == "**" {
		return parts[:last]
	}
	return parts
}
