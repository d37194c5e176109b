package glob

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
)

// Pattern is one member of a set that a walk matches.
type Pattern struct {
	Text    string
	Exclude bool

	matched atomic.Bool
}

// Matched reports whether the pattern has selected a file.
func (p *Pattern) Matched() bool { return p.matched.Load() }

// step is one part of a pattern. The step after the last part has no next
// and takes everything, since a folder includes what is under it.
type step struct {
	pattern *Pattern
	id      int
	part    string
	next    *step
}

// Position is the steps that the entries of one folder are tried against. A set of patterns is
// matched a part at a time, so that a walk enters only folders that can hold a match.
type Position []*step

// Start gives the position at the project's root. Exclusion wins over inclusion.
func Start(patterns ...*Pattern) Position {
	var start Position
	steps := 0
	for _, pattern := range patterns {
		for _, spelling := range expand(pattern.Text, crossesParts) {
			steps++
			first := &step{pattern: pattern, id: steps}
			for _, part := range slices.Backward(partsOf(spelling)) {
				steps++
				first = &step{pattern: pattern, id: steps, part: part, next: first}
			}
			start = start.with(first)
		}
	}
	return start
}

func (p Position) with(s *step) Position {
	if !slices.Contains(p, s) {
		p = append(p, s)
	}
	if s.part == "**" {
		return p.with(s.next)
	}
	return p
}

// Enter gives the position inside a folder, which is empty if nothing there can be selected.
func (p Position) Enter(name string) Position {
	var inside Position
	for _, s := range p {
		switch {
		case s.next == nil || s.part == "**":
			inside = inside.with(s)
		case matchPart(s.part, name):
			inside = inside.with(s.next)
		}
	}
	excluded := slices.ContainsFunc(inside, func(s *step) bool { return s.pattern.Exclude && s.next == nil })
	included := slices.ContainsFunc(inside, func(s *step) bool { return !s.pattern.Exclude })
	if excluded || !included {
		return nil
	}
	return inside
}

// Selects reports whether a file of this name is selected, and marks the patterns that found it.
func (p Position) Selects(name string) (selected bool) {
	for _, s := range p {
		if s.pattern.Exclude && s.endsAt(name) {
			return false
		}
	}
	for _, s := range p {
		needless := s.pattern.Exclude || selected && s.pattern.Matched()
		if needless || !s.endsAt(name) {
			continue
		}
		selected = true
		if !s.pattern.Matched() { // All cores read the flag, so it is written once.
			s.pattern.matched.Store(true)
		}
	}
	return selected
}

func (s *step) endsAt(name string) bool {
	return s.next == nil || s.next.next == nil && matchPart(s.part, name)
}

// Spelt narrows the including steps to those that spell a name out.
func (p Position) Spelt() Position { return p.keep(true) }

// Wild narrows the including steps to those that take names without spelling them.
func (p Position) Wild() Position { return p.keep(false) }

func (p Position) keep(spelt bool) Position {
	return slices.DeleteFunc(slices.Clone(p), func(s *step) bool {
		spells := s.next != nil && !strings.ContainsAny(s.part, wildcards)
		return !s.pattern.Exclude && spells != spelt
	})
}

// Key is the same for two positions that select the same.
func (p Position) Key() string {
	ids := make([]int, len(p))
	for i, s := range p {
		ids[i] = s.id
	}
	slices.Sort(ids)
	return fmt.Sprint(ids)
}
