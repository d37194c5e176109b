package outline

import (
	"slices"
	"strings"
)

// Reach widens the span of a declaration to all that may belong to it. Call it on a careful outline.
func (o *Outline) Reach(s Span) Span {
	if o.language.blocks == sections {
		return s
	}
	head := s.Start
	for head < s.End-1 && (o.lines[head].depth > o.lines[s.Start].depth || startsWithAny(o.lines[head].code, "@#")) {
		head++ // past the decorators
	}
	s.End = max(s.End, o.extent(head).End)
	switch {
	case o.language.sql:
		s.End = max(s.End, o.statementEnd(head))
	case o.language.data:
		s.End = o.valueEnd(head, s.End)
	case !o.closed(head, s.End-1):
		s.End = o.nextDeclaration(head, s.End)
	case o.language.blocks == braces:
		s.End = o.strayCloser(s.End)
	}
	for s.End > head+1 && strings.TrimSpace(o.texts[s.End-1]) == "" {
		s.End--
	}
	return s
}

// closed reports whether line last is surely the end of the declaration on line head.
func (o *Outline) closed(head, last int) bool {
	code := o.lines[last].code
	switch {
	case o.language.unknown:
		return strings.HasSuffix(strings.TrimSuffix(code, ";"), "}")
	case o.language.blocks == endKeyword:
		return !declaresByKeyword(o.lines[head].code) || lastWord(code) == "end" || strings.Contains(o.lines[head].code, "do:")
	default:
		return true
	}
}

func declaresByKeyword(code string) bool {
	code = strings.TrimPrefix(code, "local ")
	return oneOf(strings.ToLower(firstWord(code)), functionKeywords+" "+typeKeywords)
}

// nextDeclaration gives the first line from this one on that starts another declaration beside head, or the end of the file.
func (o *Outline) nextDeclaration(head, from int) int {
	for at := from; at < len(o.lines); at++ {
		line := o.lines[at]
		if line.depth <= o.lines[head].depth && line.indent <= o.lines[head].indent && declaresByKeyword(line.code) {
			return at
		}
	}
	return len(o.lines)
}

// strayCloser goes on to the last brace that closes nothing: some brace before it was misread, and may be the one that ended the span.
func (o *Outline) strayCloser(end int) int {
	for at := len(o.lines) - 1; at >= end; at-- {
		if o.lines[at].stray {
			return at + 1
		}
	}
	return end
}

// valueEnd takes in what looks like a comment in a block of text, and the conditionals in a Makefile's recipe.
func (o *Outline) valueEnd(head, end int) int {
	for at := end; at < len(o.lines); at++ {
		text := o.texts[at]
		switch {
		case strings.TrimSpace(text) == "":
		case o.lines[at].indent > o.lines[head].indent:
			end = at + 1
		case o.lines[at].code != "" && !isMakeConditional(text):
			return end
		}
	}
	return end
}

func isMakeConditional(text string) bool {
	word, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return oneOf(word, "ifeq ifneq ifdef ifndef else endif")
}

// statementEnd gives the end of an SQL statement. A routine has statements of its own, and dialects
// differ in how it ends, so one that is not in dollar quotes runs up to the next routine.
func (o *Outline) statementEnd(head int) int {
	routine := startsRoutine(o.lines[head].code)
	quote := ""
	for at := head; at < len(o.lines); at++ {
		if at > head && quote == "" && startsRoutine(o.lines[at].code) {
			return at
		}
		for _, mark := range dollarQuote().FindAllString(o.texts[at], -1) {
			switch quote {
			case "":
				quote = mark
			case mark:
				quote = ""
				routine = false
			}
		}
		if !routine && quote == "" && endsWithAny(o.lines[at].code, ";") {
			return at + 1
		}
	}
	return len(o.lines)
}

func startsRoutine(code string) bool {
	words := strings.Fields(strings.ToLower(code))
	return len(words) > 0 && oneOf(words[0], "create alter") &&
		slices.ContainsFunc(words, func(word string) bool { return oneOf(word, "function procedure proc trigger package") })
}
