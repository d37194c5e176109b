package outline

import (
	"slices"
	"strings"
)

// controlKeywords start a block that has no name.
const controlKeywords = "if elif elsif else unless for foreach while until loop do switch select match case when default try catch except finally with defer go return"

// Position is what stands around a line.
type Position struct {
	// Owner names the types and the function that hold the line, or the heading above it.
	Owner string
	// Block is the first line of the innermost block inside Owner.
	Block string
}

// PositionOf says what holds a line. Call it on a careful outline.
func (o *Outline) PositionOf(at int) Position {
	var p Position
	for _, heading := range o.headings {
		if heading.section.Start < at && at < heading.section.End {
			p.Owner = heading.title
		}
	}
	if o.lines == nil || o.language.data {
		return p
	}
	inFunction := false
	for _, holder := range o.holders(at) {
		name, isType := o.nameOf(holder, inFunction)
		if name == "" {
			p.Block = strings.Join(strings.Fields(o.texts[holder]), "")
			continue
		}
		p = Position{Owner: p.Owner + "." + name}
		inFunction = inFunction || !isType
	}
	return p
}

// maxNesting bounds the walk out of a line, in a file whose brackets were misread.
const maxNesting = 64

// holders gives the first line of each block around a line, the outermost first.
func (o *Outline) holders(at int) []int {
	var holders []int
	for len(holders) < maxNesting {
		line := o.lines[at]
		switch {
		case line.opener >= 0:
			at = line.opener
			if o.language.blocks == braces {
				at = o.header(at)
			}
			holders = append(holders, at)
			if startsWithAny(o.lines[at].code, "}") && o.lines[at].opener >= 0 {
				at = o.lines[at].opener // `} else {` stands beside its if, not in it.
			}
		case line.parent >= 0 && (o.language.blocks != braces || o.language.unknown):
			at = line.parent
			holders = append(holders, at)
		default:
			slices.Reverse(holders)
			return holders
		}
	}
	return nil
}

// nameOf gives the name that a block's first line declares, or "". In a function, it takes a keyword to declare one.
func (o *Outline) nameOf(at int, inFunction bool) (name string, isType bool) {
	code := strings.TrimLeft(o.lines[at].code, "} ")
	if len(code) > maxLine || oneOf(firstWord(code), controlKeywords) {
		return "", false
	}
	name = o.typeNamed(at)
	if name != "" {
		return name, true
	}
	if inFunction && !declaresByKeyword(strings.TrimPrefix(code, "async ")) {
		return "", false
	}
	if method, isMethod := strings.CutPrefix(code, "func ("); isMethod {
		receiver, rest, _ := strings.Cut(method, ")")
		return lastWord(withoutGroups(receiver)) + "." + firstWord(strings.TrimSpace(rest)), false
	}
	code = withoutGroups(code)
	if end := strings.IndexAny(code, "(={"); end >= 0 {
		code = code[:end]
	}
	return lastWord(strings.TrimRight(code, ": ")), false
}

// Nesting says under what each line of a span stands, where indentation or a table's header decides that.
// It leaves out the names of declarations, which PositionOf gives. Call it on a careful outline.
func (o *Outline) Nesting(s Span) (above []string, depths []int) {
	if o.lines == nil {
		return nil, nil
	}
	for at := s.Start - 1; o.language.tables && at >= 0 && !isTableHeader(o.lines[s.Start]); at-- {
		if isTableHeader(o.lines[at]) {
			return []string{strings.TrimSpace(o.texts[at])}, nil
		}
	}
	if o.language.blocks != indentation && !o.language.unknown {
		return nil, nil
	}
	for at := s.Start; at < s.End; at++ {
		if o.lines[at].code == "" {
			continue
		}
		holders := o.holders(at)
		depths = append(depths, len(holders))
		if len(depths) > 1 {
			continue
		}
		for _, holder := range holders {
			code := o.lines[holder].code
			if o.language.data || !declaresByKeyword(strings.TrimPrefix(code, "async ")) {
				above = append(above, strings.TrimSpace(o.texts[holder]))
			}
		}
	}
	return above, depths
}

func isTableHeader(l line) bool { return l.depth == 0 && startsWithAny(l.code, "[") }

// Indented lists the lines of a span whose indentation may carry meaning: all of them, unless
// the language is known to ignore it, and then those inside a string. Call it on a careful outline.
func (o *Outline) Indented(s Span) []string {
	if o.language.blocks == indentation || o.language.blocks == sections || o.language.unknown {
		return o.texts[s.Start:s.End]
	}
	var quoted []string
	for at := s.Start; at < s.End; at++ {
		if o.lines[at].quoted {
			quoted = append(quoted, o.texts[at])
		}
	}
	return quoted
}
