// Package citeref reads what a cite or a rule's source names: path, path:10-24, path#Name or path#/json/pointer.
package citeref

import (
	"fmt"
	"path"
	"strconv"
	"strings"
)

// Ref is a parsed reference. With no first line and no name it means the whole file.
type Ref struct {
	Path        string
	Ranged      bool
	First, Last int
	Name        string
}

// Path gives the file of a reference.
func Path(text string) string { return Parse(text).Path }

// Parse reads a reference. Whatever names no place in a file is a path.
func Parse(text string) Ref {
	text = strings.TrimSpace(text)
	for at := range len(text) {
		if text[at] != '#' {
			continue
		}
		file := text[:at]
		name := strings.TrimSpace(text[at+1:])
		if strings.HasPrefix(name, "/") && !strings.Contains(path.Base(file), ".") {
			continue // a folder such as C#
		}
		if first, last, ok := parseLines(name); ok && name[0] == 'L' {
			return Ref{Path: file, Ranged: true, First: first, Last: last}
		}
		return Ref{Path: file, Name: name}
	}
	for at := range len(text) {
		if text[at] != ':' {
			continue
		}
		lines, column, _ := strings.Cut(text[at+1:], ":") // Compilers print path:line:column.
		if first, last, ok := parseLines(lines); ok && strings.Trim(column, "0123456789") == "" {
			return Ref{Path: text[:at], Ranged: true, First: first, Last: last}
		}
	}
	return Ref{Path: text}
}

// parseLines reads 10, 10-24 and L10-L24.
func parseLines(text string) (first, last int, ok bool) {
	from, to, isRange := strings.Cut(strings.ReplaceAll(text, "–", "-"), "-")
	if !isRange {
		to = from
	}
	number := func(text string) (int, error) { return strconv.Atoi(strings.TrimPrefix(strings.TrimSpace(text), "L")) }
	first, firstErr := number(from)
	last, lastErr := number(to)
	return first, last, firstErr == nil && lastErr == nil
}

// IsPointer reports whether the name is a JSON pointer.
func (r Ref) IsPointer() bool { return strings.HasPrefix(r.Name, "/") }

// IsWholeFile reports whether it names neither lines nor a declaration.
func (r Ref) IsWholeFile() bool { return !r.Ranged && r.Name == "" }

func (r Ref) String() string {
	switch {
	case r.Name != "":
		return r.Path + "#" + r.Name
	case !r.Ranged:
		return r.Path
	case r.First == r.Last:
		return fmt.Sprintf("%s:%d", r.Path, r.First)
	default:
		return fmt.Sprintf("%s:%d-%d", r.Path, r.First, r.Last)
	}
}
