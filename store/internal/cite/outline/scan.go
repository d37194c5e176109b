package outline

import "strings"

// line is a line of code with its comments removed and its strings emptied.
type line struct {
	code   string
	indent int
	// opener is the line whose bracket or string is open where this one starts, or -1.
	opener int
	// parent is the nearest line above that is indented less, or -1.
	parent int
	// depth counts the brackets and strings that are open where the line starts; depthAfter, where it ends.
	depth, depthAfter int
	quoted            bool // it starts inside a string
	commented         bool // it starts inside a comment
	stray             bool // it has a brace that closes nothing
}

type scanner struct {
	language
	open   []int
	holes  []int  // how many brackets are open just inside each ${ of a template
	closer string // ends the string or comment that is open
	buffer []byte

	raw      bool     // the open string has no escapes
	kinds    []byte   // the bracket that each of open starts with
	pending  []string // the words that end the here-documents that have started
	lastCode int      // the line that started them
	stray    bool
}

func scan(l language, texts []string) []line {
	s := scanner{language: l}
	lines := make([]line, len(texts))
	var outer []int
	for at, text := range texts {
		current := line{indent: Indent(text), opener: -1, parent: -1, depth: len(s.open)}
		if current.depth > 0 {
			current.opener = s.open[current.depth-1]
		}
		current.quoted = s.closer != "" && s.closer != "*/"
		current.commented = s.closer == "*/"
		if len(s.pending) > 0 {
			lines[at] = s.heredocLine(current, text)
			continue
		}
		s.stray = false
		current.code = strings.TrimSpace(s.strip(text, at))
		current.depthAfter = len(s.open)
		current.stray = s.stray
		if current.code != "" && current.depth == 0 {
			for len(outer) > 0 && s.level(lines[outer[len(outer)-1]]) >= s.level(current) {
				outer = outer[:len(outer)-1]
			}
			if len(outer) > 0 {
				current.parent = outer[len(outer)-1]
			}
			outer = append(outer, at)
		}
		lines[at] = current
	}
	return lines
}

// level is a line's indentation. In YAML, a list may stand as far left as its key.
func (s *scanner) level(l line) int {
	if s.careful && s.data && strings.HasPrefix(l.code+" ", "- ") {
		return l.indent + 1
	}
	return l.indent
}

// heredocLine makes a line of a here-document a string that is nested in the line above.
func (s *scanner) heredocLine(current line, text string) line {
	if endsHeredoc(text, s.pending[0]) {
		s.pending = s.pending[1:]
	}
	current.depthAfter = current.depth
	current.depth++
	current.code = `""`
	current.quoted = true
	if current.opener < 0 {
		current.opener = s.lastCode
	}
	return current
}

func (s *scanner) strip(text string, number int) string {
	if s.data {
		if strings.HasPrefix(strings.TrimSpace(text), s.lineComment) {
			return ""
		}
		return text
	}
	code := s.buffer[:0]
	for at := 0; at < len(text); {
		rest := text[at:]
		if s.closer != "" {
			length, hole := s.literalEnd(rest)
			if hole {
				s.push(number, '{')
				code = append(code, '{')
				at += length
				s.closer = ""
				s.holes = append(s.holes, len(s.open))
				continue
			}
			if length < 0 {
				break
			}
			at += length
			if s.closer != "*/" {
				code = append(code, '"')
				s.pop()
			}
			s.closer = ""
			s.raw = false
			continue
		}
		if tag, length := s.heredoc(rest); tag != "" {
			s.pending = append(s.pending, tag)
			s.lastCode = number
			code = append(code, `""`...)
			at += length
			continue
		}
		if opening, closer := s.rareLiteral(text[:at], rest); closer != "" {
			at += opening
			s.closer = closer
			s.raw = true
			code = append(code, '"')
			s.push(number, '"')
			continue
		}
		if plain := plainLength(rest); plain > 0 {
			code = append(code, rest[:plain]...)
			at += plain
			continue
		}
		// In a shell, $# and ${#name} are not comments.
		if strings.HasPrefix(rest, s.lineComment) && (s.lineComment != "#" || at == 0 || text[at-1] <= ' ') {
			break
		}
		if opening, closer := s.longLiteral(rest); closer != "" {
			at, s.closer = at+opening, closer
			if closer != "*/" {
				code = append(code, '"')
				s.push(number, '"')
			}
			continue
		}
		if length := s.shortLiteral(rest, code); length > 0 {
			code = append(code, `""`...)
			at += length
			continue
		}
		switch rest[0] {
		case '(', '[', '{':
			s.push(number, rest[0])
		case ')', ']', '}':
			if last := len(s.holes) - 1; last >= 0 && s.holes[last] == len(s.open) {
				s.holes, s.closer = s.holes[:last], "`"
			}
			s.close(rest[0])
		}
		code = append(code, rest[0])
		at++
	}
	s.buffer = code
	if len(code) == len(text) && string(code) == text {
		return text
	}
	return string(code)
}

// literalEnd gives the length of text up to and with what ends the open string or comment, or -1.
// A template also stops at a hole, whose code may hold templates of its own.
func (s *scanner) literalEnd(text string) (length int, hole bool) {
	if s.closer == "`" && s.script {
		length = closedAt(text, true, "`", "${")
		return length, length > 0 && text[length-1] == '{'
	}
	return closedAt(text, !s.raw && s.closer != "*/" && !strings.HasSuffix(s.closer, "#") && s.closer != "`", s.closer), false
}

// plainLength counts the letters and spaces that text starts with: none of them can open or close anything.
func plainLength(text string) (length int) {
	for length < len(text) && (text[length] <= ' ' || isWord(text[length]) && !strings.HasPrefix(text[length:], "r#")) {
		length++
	}
	return length
}

func (s *scanner) push(number int, kind byte) {
	s.open = append(s.open, number)
	s.kinds = append(s.kinds, kind)
}

func (s *scanner) pop() {
	s.open = s.open[:max(len(s.open)-1, 0)]
	s.kinds = s.kinds[:len(s.open)]
}

// close takes a closing bracket. A careful scan lets only a brace close a brace, since a shell's `case` has a lone `)`.
func (s *scanner) close(bracket byte) {
	switch {
	case len(s.open) == 0:
		s.stray = s.stray || bracket == '}'
	case !s.careful || bracket == '}' || s.kinds[len(s.kinds)-1] != '{':
		s.pop()
	}
}

// longLiteral recognises the start of a string or comment that may run over lines.
func (s *scanner) longLiteral(rest string) (opening int, closer string) {
	switch {
	case s.blockComment && strings.HasPrefix(rest, "/*"):
		return 2, "*/"
	case strings.HasPrefix(rest, `"""`), s.blocks != braces && strings.HasPrefix(rest, "'''"):
		return 3, rest[:3]
	case s.longStrings && strings.HasPrefix(rest, `r#"`):
		return 3, `"#`
	case s.backticks && rest[0] == '`', (s.longStrings || s.heredocs) && rest[0] == '"':
		return 1, rest[:1]
	}
	return 0, ""
}

// maxShortLiteral bounds the search for a closing mark, which keeps a long line linear.
const maxShortLiteral = 4096

// shortLiteral gives the length of the string, character or regular expression that rest starts with and closes, or 0.
func (s *scanner) shortLiteral(rest string, before []byte) int {
	switch rest[0] {
	case '"':
	case '\'':
		if s.charQuotes && !strings.HasPrefix(rest, `'\`) && closedAt(rest[1:min(len(rest), 3)], false, "'") < 0 {
			return 0
		}
	case '/':
		last := strings.TrimRight(string(before[max(len(before)-16, 0):]), " \t")
		if !s.script || last != "" && !strings.ContainsAny(last[len(last)-1:], "(,=:[!&|?") && !strings.HasSuffix(last, "return") {
			return 0
		}
		return regexpLength(rest[:min(len(rest), maxShortLiteral)])
	default:
		return 0
	}
	return 1 + closedAt(rest[1:min(len(rest), maxShortLiteral)], true, rest[:1])
}

// regexpLength gives the length of the /.../ that text starts with, or 0. A slash inside [...] does not end it.
func regexpLength(text string) int {
	inClass := false
	for at := 1; at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return at + 1
		}
	}
	return 0
}

// closedAt gives the length of text up to and with the first of the closers, or -1.
func closedAt(text string, escapes bool, closers ...string) int {
	for at := 0; at < len(text); at++ {
		for _, closer := range closers {
			if strings.HasPrefix(text[at:], closer) {
				return at + len(closer)
			}
		}
		if escapes && text[at] == '\\' {
			at++
		}
	}
	return -1
}
