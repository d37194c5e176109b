package front

import (
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
)

// flow reads a quoted text, a [list], an {object} or an unquoted entry of one.
func (r *reader) flow() (loose.Value, bool) {
	switch c := r.peek(0); {
	case c == '"':
		return r.doubleQuoted()
	case c == '\'':
		return r.singleQuoted()
	case c == '[' && !r.atBracketedText(true):
		return r.collection(loose.List, ']')
	case c == '{' && !r.atBracketedText(true):
		return r.collection(loose.Object, '}')
	case c == '!' && r.peek(1) == '!':
		return loose.Value{}, false
	}
	start := r.at
	for open := 0; r.peek(0) != '\n' && (r.peek(1) != '#' || !isBlank(r.peek(0))); r.at++ {
		c := r.peek(0)
		if open == 0 && (c == ',' || c == ']' || c == '}') {
			break
		}
		open += nesting(c)
	}
	return plain(r.text[start:r.at]), r.at > start
}

func nesting(c byte) int {
	switch c {
	case '[', '{':
		return 1
	case ']', '}':
		return -1
	default:
		return 0
	}
}

// atBracketedText reports whether the bracket here starts text and not a
// collection, as in {a,b}/*.go, [id]/page.tsx and "[WIP] parser".
func (r *reader) atBracketedText(inFlow bool) bool {
	for i, open := 0, 0; ; i++ {
		c := r.peek(i)
		if isBlank(c) || c == '"' || c == '\'' || c == ':' {
			return false
		}
		if open += nesting(c); open > 0 {
			continue
		}
		if r.peek(0) == '{' && i > 1 {
			return true
		}
		for i++; !inFlow && (r.peek(i) == ' ' || r.peek(i) == '\t'); {
			i++
		}
		return strings.IndexByte(" \t\n#,]}", r.peek(i)) < 0
	}
}

func (r *reader) collection(kind loose.Kind, closing byte) (loose.Value, bool) {
	collection := loose.Value{Kind: kind}
	r.depth++
	defer func() { r.depth-- }()
	for r.at++; r.depth < schemas.MaxNesting; r.at++ {
		if r.skip(); r.peek(0) != closing {
			item, ok := r.flowEntry(kind)
			if !ok {
				break
			}
			collection.Items = append(collection.Items, item)
			r.skip()
		}
		if r.peek(0) == closing {
			r.at++
			return collection, true
		}
		if r.peek(0) != ',' {
			break
		}
	}
	return collection, false
}

func (r *reader) flowEntry(kind loose.Kind) (loose.Value, bool) {
	length := r.keyLength()
	if kind == loose.List {
		if length > 0 { // "[name: x]" holds an object
			return loose.Value{}, false
		}
		return r.flow()
	}
	key, ok := loose.Value{Text: strings.TrimSpace(r.text[r.at : r.at+length])}, length > 0
	if r.at += length; r.peek(0) == '"' {
		key, ok = r.doubleQuoted()
	}
	if !ok || r.peek(0) != ':' {
		return key, false
	}
	r.at++
	r.skip()
	value, ok := r.flow()
	value.Key = key.Text
	return value, ok
}

func (r *reader) doubleQuoted() (loose.Value, bool) {
	for i := 1; r.peek(i) != '\n'; i++ {
		switch r.peek(i) {
		case '\\':
			// These escapes mean the same in YAML and in Go.
			if i++; strings.IndexByte(`"\abfnrtvuU`, r.peek(i)) < 0 {
				return loose.Value{}, false
			}
		case '"':
			text, err := strconv.Unquote(r.text[r.at : r.at+i+1])
			r.at += i + 1
			return loose.Value{Kind: loose.String, Text: text}, err == nil
		}
	}
	return loose.Value{}, false
}

func (r *reader) singleQuoted() (loose.Value, bool) {
	for i := 1; r.peek(i) != '\n'; i++ {
		if r.peek(i) != '\'' {
			continue
		}
		if i++; r.peek(i) != '\'' {
			text := strings.ReplaceAll(r.text[r.at+1:r.at+i-1], "''", "'")
			r.at += i
			return loose.Value{Kind: loose.String, Text: text}, true
		}
	}
	return loose.Value{}, false
}
