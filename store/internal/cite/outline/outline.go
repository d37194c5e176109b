// Package outline finds declarations and headings by name. It reads the shape
// that languages share (brackets, indentation, keywords), not their grammars,
// and where it cannot tell where a declaration ends it takes more, not less.
package outline

import (
	"slices"
	"strings"
)

// Span is a run of lines, counted from 0; End is not part of it.
type Span struct{ Start, End int }

// Rank orders the declarations that a bare name could mean.
type Rank int

// The ranks, best first.
const (
	TopLevel Rank = iota
	Member
	Local
)

// Declaration is all that one owner declares under one name: overloads give several spans.
type Declaration struct {
	Name  string
	Owner string // the type, module or key that holds it
	Rank  Rank
	Spans []Span
}

// Outline is a file prepared for Find.
type Outline struct {
	language language
	headings []heading
	texts    []string
	lines    []line
}

// Of prepares the lines of the file at path. The digests of stored pins rest on the spans that it
// finds, so they must not change: what is learnt about a language goes into Careful.
func Of(path string, lines []string) *Outline { return prepare(languageOf(path), lines) }

// Careful is Of with more kinds of string, such as here-documents, and with doubt about unknown languages.
func Careful(path string, lines []string) *Outline {
	return prepare(carefulLanguageOf(path, lines), lines)
}

func prepare(l language, lines []string) *Outline {
	o := &Outline{language: l, texts: lines}
	if o.language.blocks == sections {
		o.headings = headingsOf(lines)
	} else {
		o.lines = scan(o.language, lines)
	}
	return o
}

// Find gives the declarations of Name or Type.Name, or the sections under a heading, best first.
func (o *Outline) Find(name string) []Declaration {
	if o.language.blocks == sections {
		return findHeading(o.headings, name)
	}
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(".:#()* ", r) })
	if len(parts) == 0 {
		return nil
	}
	name = parts[len(parts)-1]

	type home struct {
		owner string
		line  int
	}
	var found []Declaration
	places := map[home]int{}
	for at := range o.lines {
		declaration, ok := o.declarationAt(at, name)
		if !ok || len(parts) > 1 && declaration.Owner != parts[len(parts)-2] {
			continue
		}
		key := home{owner: declaration.Owner}
		if declaration.Rank == Local {
			key.line = at + 1
		}
		place, seen := places[key]
		if !seen {
			place = len(found)
			places[key] = len(found)
			found = append(found, declaration)
		}
		if spans := found[place].Spans; len(spans) == 0 || spans[len(spans)-1].End <= at {
			found[place].Spans = append(found[place].Spans, o.extent(at))
		}
	}
	slices.SortStableFunc(found, func(a, b Declaration) int { return int(a.Rank - b.Rank) })
	return found
}

// Indent is the width of a line's indentation, with tab stops at 8.
func Indent(line string) (width int) {
	for _, c := range line {
		switch c {
		case ' ':
			width++
		case '\t':
			width += 8 - width%8
		default:
			return width
		}
	}
	return width
}
