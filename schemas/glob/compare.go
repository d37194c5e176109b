package glob

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Meets reports whether two patterns can name a common file. Where that depends on files
// that it cannot see it says yes, so that no rule is missed, with one exception: a last part with an
// extension is taken for a file, unless the other pattern has a folder with an extension there.
// Otherwise **/*.go would meet **/*.ts. A Place knows more, since it has looked at the disk.
func Meets(a, b string) bool {
	if differAtStart(a, b) {
		return false
	}
	if !strings.Contains(a, "{") && !strings.Contains(b, "{") {
		return meet(a, b)
	}
	others := expand(b, everyGroup)
	return slices.ContainsFunc(expand(a, everyGroup), func(one string) bool {
		return slices.ContainsFunc(others, func(other string) bool { return meet(one, other) })
	})
}

// openParts is partsOf, with a final ** unless the pattern seems to name files.
func openParts(pattern string) []string {
	parts := partsOf(pattern)
	if !hasExtension(path.Base(pattern)) {
		return append(parts, "**")
	}
	return parts
}

// meet walks both patterns part by part. Each pair of positions is tried once, however many ** there are.
func meet(a, b string) bool {
	left := openParts(a)
	right := openParts(b)
	width := len(right) + 1
	reached := make([]bool, (len(left)+1)*width)
	reached[0] = true
	for i := 0; i <= len(left); i++ {
		for j := 0; j <= len(right); j++ {
			if !reached[i*width+j] {
				continue
			}
			moreLeft := i < len(left)
			moreRight := j < len(right)
			if moreLeft && left[i] == "**" {
				reached[(i+1)*width+j] = true
				reached[i*width+min(j+1, len(right))] = true
			}
			if moreRight && right[j] == "**" {
				reached[i*width+j+1] = true
				reached[min(i+1, len(left))*width+j] = true
			}
			if moreLeft && moreRight && partsMeet(left[i], right[j]) {
				oneEnds := i+1 == len(left) || j+1 == len(right)
				if oneEnds && hasExtension(left[i]) && hasExtension(right[j]) {
					return true
				}
				reached[(i+1)*width+j+1] = true
			}
		}
	}
	return reached[len(reached)-1]
}

func hasExtension(name string) bool { return strings.LastIndexByte(name, '.') > 0 }

func partsMeet(a, b string) bool {
	if matchPart(a, b) || matchPart(b, a) {
		return true
	}
	if !strings.ContainsAny(a, wildcards) || !strings.ContainsAny(b, wildcards) || !HasWildcard(a+b) {
		return false
	}
	headA, tailA := fixedEnds(a)
	headB, tailB := fixedEnds(b)
	return (strings.HasPrefix(headA, headB) || strings.HasPrefix(headB, headA)) &&
		(strings.HasSuffix(tailA, tailB) || strings.HasSuffix(tailB, tailA))
}

// fixedEnds gives the plain text before a part's first wildcard and after its last.
func fixedEnds(part string) (head, tail string) {
	return part[:strings.IndexAny(part, wildcards)], part[strings.LastIndexAny(part, wildcards+"]}")+1:]
}

// Within reports whether every file that inner names is also named by one of the outer patterns.
// Where it cannot prove that, it says no.
func Within(inner string, outer []string) bool {
	var wide [][]string
	for _, pattern := range outer {
		for _, spelling := range expand(pattern, everyGroup) {
			wide = append(wide, partsOf(spelling))
		}
	}
	for _, spelling := range expand(inner, everyGroup) {
		narrow := partsOf(spelling)
		if !slices.ContainsFunc(wide, func(parts []string) bool { return covers(parts, narrow) }) {
			return false
		}
	}
	return true
}

// covers is matchParts with a pattern in the place of the file.
func covers(wide, narrow []string) bool {
	var afterStars, underStars []string
	for len(wide) > 0 {
		switch {
		case wide[0] == "**":
			wide = wide[1:]
			afterStars, underStars = wide, narrow
		case len(narrow) > 0 && coversPart(wide[0], narrow[0]):
			wide, narrow = wide[1:], narrow[1:]
		case len(underStars) > 0:
			underStars = underStars[1:]
			wide, narrow = afterStars, underStars
		default:
			return false
		}
	}
	return true
}

// coversPart reads the narrow part as a name: each of its wildcards must fall under a star.
func coversPart(wide, narrow string) bool {
	switch {
	case narrow == "**":
		return false
	case wide == narrow || !HasWildcard(narrow):
		return matchPart(wide, narrow)
	}
	return !strings.ContainsAny(wide, "?[") && doublestar.MatchUnvalidated(wide, narrow)
}
