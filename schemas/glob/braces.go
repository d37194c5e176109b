package glob

import (
	"slices"
	"strings"
)

// group is one pair of braces in a pattern.
type group struct {
	before, after string
	choices       []string
}

// everyGroup is for comparing two patterns. Braces with one choice stay, since they may be a name, as in {{cookiecutter.name}}.
func everyGroup(g group) bool { return len(g.choices) > 1 || crossesParts(g) }

// crossesParts picks the braces that cannot be matched inside one part of a path.
func crossesParts(g group) bool {
	return slices.ContainsFunc(g.choices, func(choice string) bool {
		return choice == "" || choice == "." || strings.Contains(choice, "/") || strings.Contains(choice, "**")
	})
}

// expand spells out the braces that are picked. It stops once it has more than maxAlternatives.
func expand(pattern string, picked func(group) bool) []string {
	var done []string
	pending := []string{pattern}
	for len(pending) > 0 && len(done)+len(pending) <= maxAlternatives {
		next := pending[0]
		pending = pending[1:]
		g, found := firstGroup(next, picked)
		if !found {
			done = append(done, next)
		}
		for _, choice := range g.choices {
			pending = append(pending, g.before+choice+g.after)
		}
	}
	return append(done, pending...)
}

// firstGroup finds the first braces that are picked, and that lie inside no others that are.
func firstGroup(pattern string, picked func(group) bool) (first group, found bool) {
	type opening struct {
		at, choiceStart int
		choices         []string
	}
	var open []opening
	for i := 0; i < len(pattern); i++ {
		last := len(open) - 1
		switch c := pattern[i]; {
		case c == '[':
			// A class such as [{] holds its signs as plain characters.
			if end := strings.IndexAny(pattern[i:], "]/"); end > 0 && pattern[i+end] == ']' {
				i += end
			}
		case c == '{':
			open = append(open, opening{at: i, choiceStart: i + 1})
		case c == ',' && last >= 0:
			open[last].choices = append(open[last].choices, pattern[open[last].choiceStart:i])
			open[last].choiceStart = i + 1
		case c == '}' && last >= 0:
			closed := open[last]
			open = open[:last]
			g := group{pattern[:closed.at], pattern[i+1:], append(closed.choices, pattern[closed.choiceStart:i])}
			if picked(g) && (!found || len(g.before) < len(first.before)) {
				first, found = g, true
			}
			if found && len(open) == 0 {
				return first, true
			}
		}
	}
	return first, found
}
