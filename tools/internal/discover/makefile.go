package discover

import (
	"slices"
	"strings"
)

// checkTargets are the target names that by custom verify, and change nothing.
var checkTargets = []string{"test", "check", "lint"}

func readMakefile(m *manifest) {
	rows := strings.Split(string(m.text), "\n")
	for _, target := range checkTargets {
		first := slices.IndexFunc(rows, func(row string) bool { return defines(row, target) })
		if first < 0 {
			continue
		}
		last := first
		for last+1 < len(rows) && (strings.HasPrefix(rows[last+1], "\t") || strings.HasSuffix(rows[last], `\`)) {
			last++
		}
		m.check("make-"+target, lines(first+1, last+1), "`make "+target+"` passes.", "make", target)
	}
}

// defines reports whether a line starts the target's rule, as against a recipe, a comment or an assignment.
func defines(row, target string) bool {
	row, _, _ = strings.Cut(row, "#")
	row, _, _ = strings.Cut(row, ";")
	targets, _, found := strings.Cut(row, ":")
	return found && !strings.HasPrefix(row, "\t") && !strings.Contains(row, "=") && slices.Contains(strings.Fields(targets), target)
}
