package outline

import "strings"

// extent gives the lines of the declaration named on line at, with its decorators.
func (o *Outline) extent(at int) Span {
	start := at
	if line := o.lines[at]; strings.HasPrefix(line.code, "}") && line.opener >= 0 { // typedef struct { ... } Name;
		start = o.header(line.opener)
	}
	head := o.lines[start]
	last := at
	for next := at + 1; next < len(o.lines); next++ {
		if o.lines[next].code == "" {
			continue
		}
		if !o.continues(head, o.lines[last], o.lines[next]) {
			break
		}
		last = next
	}
	return Span{Start: o.decorated(start), End: last + 1}
}

// continues reports whether next still belongs to the declaration that head starts and last has reached.
func (o *Outline) continues(head, last, next line) bool {
	first := firstWord(next.code)
	switch {
	case next.depth > head.depth:
		return true
	case next.indent > head.indent:
		return o.language.blocks != braces || last.indent > head.indent || !endsWithAny(last.code, "};") || first == ""
	case next.depth < head.depth:
		// Only a bracket that was misread closes the block around a declaration in its middle.
		return last.indent > head.indent && next.indent == head.indent && startsWithAny(next.code, "})]")
	case o.language.data:
		return next.indent == head.indent && strings.HasPrefix(next.code, "- ") && !strings.HasPrefix(head.code, "- ")
	case endsWithAny(last.code, `=\`), startsWithAny(next.code, ">"), startsWithAny(next.code, "{|") && !endsWithAny(last.code, "};"), first == "where":
		return true
	case o.language.lineComment == "//" && brokenAtOperator(last.code, next.code):
		return true
	case next.indent < head.indent:
		// A heredoc, or a line of the preprocessor, may stand at the margin.
		return last.indent > head.indent && o.language.blocks == endKeyword && first != "end"
	case o.language.blocks == endKeyword:
		ending := firstWord(last.code)
		closed := ending == "end" && last.indent == head.indent
		return !closed && (oneOf(first, "end rescue ensure else catch after") || last.indent != head.indent && !startsWithAny(last.code, ".&|"))
	default:
		return last.indent > head.indent && startsWithAny(next.code, "})]")
	}
}

// brokenAtOperator reports whether two lines are one expression or header, however they are indented.
func brokenAtOperator(last, next string) bool {
	return endsWithAny(last, "+&|.:") || strings.HasSuffix(last, "=>") ||
		!endsWithAny(last, "};,") && (startsWithAny(next, ".?:+&") || oneOf(firstWord(next), "extends implements"))
}

// decorated moves start up over decorators, attributes, and the first lines of a C or C++ signature.
func (o *Outline) decorated(start int) int {
	for start > 0 && !o.language.data {
		above := start - 1
		for o.lines[above].depth > o.lines[start].depth && o.lines[above].opener >= 0 {
			above = o.lines[above].opener
		}
		code := o.lines[above].code
		decorator := startsWithAny(code, "@") || strings.HasPrefix(code, "#[")
		if o.language.typeFirst {
			decorator = decorator || code != "" && !startsWithAny(code, "#") && !endsWithAny(o.lines[start-1].code, ";{}:,)") &&
				(above == 0 || !endsWithAny(o.lines[above-1].code, `\`))
		}
		if !decorator || o.lines[above].depth != o.lines[start].depth {
			break
		}
		start = above
	}
	return start
}

// header gives the line that names the block which opens on line at.
func (o *Outline) header(at int) int {
	for top := max(at-maxSignature, 0); at > top; {
		line := o.lines[at]
		first := firstWord(line.code)
		switch {
		case startsWithAny(line.code, ")") && line.opener >= 0:
			at = line.opener
		case startsWithAny(line.code, ">"): // It ends a list of type parameters.
			for at--; at > top && (o.lines[at].code == "" || o.lines[at].indent > line.indent); {
				at--
			}
		case line.code == "" || startsWithAny(line.code, "{:") || oneOf(first, "extends implements where with permits"):
			at--
		case line.depth == o.lines[at-1].depth && o.lines[at-1].code != "" && !endsWithAny(o.lines[at-1].code, ";{})]") &&
			(line.indent > o.lines[at-1].indent || endsWithAny(line.code, ",")):
			at--
		default:
			return at
		}
	}
	return at
}
