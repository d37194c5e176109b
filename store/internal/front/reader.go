package front

import (
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
)

// reader reads one entry made of block and flow collections and one-line scalars.
// Each method gives false at any other form, which is then the library's to read or refuse.
type reader struct {
	text     string
	at       int
	depth    int
	comments []string
}

func (r *reader) entry() (loose.Value, bool) {
	value, ok := r.member(0)
	return value, ok && r.at == len(r.text)
}

// peek gives the byte at an offset, and a line end past the text.
func (r *reader) peek(offset int) byte {
	if r.at+offset < len(r.text) {
		return r.text[r.at+offset]
	}
	return '\n'
}

func (r *reader) line() string {
	line, _, _ := strings.Cut(r.text[r.at:], "\n")
	return line
}

func (r *reader) column() int { return r.at - strings.LastIndexByte(r.text[:r.at], '\n') - 1 }

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\n' }

// skip moves past spaces, comments and line ends, and reports whether it left the line.
func (r *reader) skip() (leftLine bool) {
	for r.at < len(r.text) {
		switch c := r.text[r.at]; {
		case c == '#':
			r.comments = append(r.comments, r.line())
			r.at += len(r.line())
		case isBlank(c):
			leftLine = leftLine || c == '\n'
			r.at++
		default:
			return leftLine
		}
	}
	return true
}

func (r *reader) atDash() bool { return r.peek(0) == '-' && isBlank(r.peek(1)) }

// keyLength is the length of the unquoted key that starts here, or 0.
// Only a top-level key may do without a space after its colon.
func (r *reader) keyLength() int {
	for i := 0; ; i++ {
		switch c := r.peek(i); {
		case c == ':' && (isBlank(r.peek(i+1)) || r.depth == 0 && r.peek(i+1) != '/'):
			return i
		case isWordByte(c) || i > 0 && (c == ' ' || c == '-' || c == '.'):
		default:
			return 0
		}
	}
}

// member reads "key: value", where the key is at this column, and moves to what follows.
func (r *reader) member(column int) (loose.Value, bool) {
	length := r.keyLength()
	if length == 0 || r.depth >= schemas.MaxNesting {
		return loose.Value{}, false
	}
	key := strings.TrimSpace(r.text[r.at : r.at+length])
	r.at += length + 1
	r.depth++
	value, ok := loose.Value{}, true
	switch {
	case !r.skip():
		value, ok = r.inline()
	case r.at < len(r.text) && (r.column() > column || r.column() == column && r.atDash()):
		value, ok = r.block()
	}
	r.depth--
	value.Key = key
	return value, ok
}

// block reads the list, object or scalar that starts here, first on its line or after a dash.
func (r *reader) block() (loose.Value, bool) {
	column := r.column()
	collection := loose.Value{Kind: loose.Object}
	switch {
	case r.atDash():
		collection.Kind = loose.List
	case r.keyLength() == 0:
		return r.inline()
	}
	for r.at < len(r.text) && r.column() == column && r.atDash() == (collection.Kind == loose.List) {
		read := r.member
		if collection.Kind == loose.List {
			read = r.listEntry
		}
		item, ok := read(column)
		if !ok {
			return item, false
		}
		collection.Items = append(collection.Items, item)
	}
	return collection, true
}

func (r *reader) listEntry(column int) (loose.Value, bool) {
	r.at++
	if r.skip() && (r.at == len(r.text) || r.column() <= column) {
		return loose.Value{}, true
	}
	r.depth++
	defer func() { r.depth-- }()
	if r.depth >= schemas.MaxNesting {
		return loose.Value{}, false
	}
	return r.block()
}

// inline reads a value that must be the last thing on its line.
func (r *reader) inline() (loose.Value, bool) {
	switch c := r.peek(0); {
	case c == '|' || c == '>' || c == '&' || c == '!' && r.peek(1) == '!' || r.atDash():
		return loose.Value{}, false
	case c == '"' || c == '\'' || (c == '[' || c == '{') && !r.atBracketedText(false):
		value, ok := r.flow()
		if ok && r.peek(0) == ',' && value.Kind == loose.String {
			value, ok = r.bareList(value)
		}
		return value, ok && r.skip()
	}
	line := r.line()
	for i := 1; i < len(line); i++ {
		if line[i] == '#' && isBlank(line[i-1]) {
			line = line[:i]
		}
	}
	r.at += len(line)
	r.skip()
	return plain(line), true
}

// bareList reads the rest of a list of quoted texts that has no brackets.
func (r *reader) bareList(first loose.Value) (loose.Value, bool) {
	list := loose.Value{Kind: loose.List, Items: []loose.Value{first}}
	for r.peek(0) == ',' {
		if r.at++; r.skip() {
			return list, false
		}
		item, ok := r.flow()
		if !ok {
			return list, false
		}
		list.Items = append(list.Items, item)
	}
	return list, true
}

func plain(text string) loose.Value {
	switch text = strings.TrimRight(text, " \t"); text {
	case "", "~", "null", "Null", "NULL":
		return loose.Value{Text: text}
	default:
		return loose.Value{Kind: loose.Literal, Text: text}
	}
}
