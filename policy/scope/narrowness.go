package scope

import (
	"math"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/glob"
)

// Narrowness is the length of the longest folder that a scope names above the paths. One that names a path itself has the most.
func Narrowness(patterns, paths []string) int {
	longest := 0
	for _, pattern := range patterns {
		if slices.Contains(paths, pattern) {
			return math.MaxInt
		}
		anchor, _ := glob.Anchor(pattern)
		if slices.ContainsFunc(paths, func(path string) bool { return strings.HasPrefix(path, anchor) }) {
			longest = max(longest, len(anchor))
		}
	}
	return longest
}
