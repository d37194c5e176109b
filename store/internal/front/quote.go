package front

import (
	"strconv"
	"strings"
)

// quote makes YAML of what people type. It quotes the values that YAML would refuse or take for something else,
// such as **/*.go, {a,b}/** and "panic: nil map", and it keeps each line in its place. Valid YAML means the same after it.
func quote(header string) string {
	q := quoter{header: header, rest: header}
	for q.rest != "" {
		q.blockLine()
	}
	return q.out.String()
}

// quoter moves text from rest to out.
type quoter struct {
	header, rest string
	out          strings.Builder
}

func (q *quoter) copy(length int) {
	q.out.WriteString(q.rest[:length])
	q.rest = q.rest[length:]
}

func (q *quoter) copyAll(characters string) {
	q.copy(len(q.rest) - len(strings.TrimLeft(q.rest, characters)))
}

func (q *quoter) line() string {
	line, _, _ := strings.Cut(q.rest, "\n")
	return line
}

func (q *quoter) endLine() { q.copy(min(len(q.line())+1, len(q.rest))) }

// blockLine takes a line's indentation, dashes and key, and then its value with any lines that continue it.
func (q *quoter) blockLine() {
	lineStart := q.out.Len()
	text := strings.TrimLeft(q.rest, " \t")
	q.out.WriteString(strings.ReplaceAll(q.rest[:len(q.rest)-len(text)], "\t", " "))
	q.rest = text

	holder := q.out.Len() - lineStart - 1 // the column of the dash or key that the value belongs to
	for strings.HasPrefix(q.rest, "- ") || strings.HasPrefix(q.rest, "-\t") {
		holder = q.out.Len() - lineStart
		q.out.WriteString("- ")
		q.rest = q.rest[2:]
		q.copyAll(" ")
	}
	column := q.out.Len() - lineStart
	if length := keyLength(q.rest); length > 0 && (column == 0 || endsKey(q.rest[length:])) {
		holder = column
		spaced := endsKey(q.rest[length:])
		q.copy(length + 1)
		if !spaced {
			q.out.WriteByte(' ')
		}
		q.copyAll(" \t")
	}
	continues := q.value(holder == column)
	q.endLine()
	for continues && q.rest != "" && (strings.TrimSpace(q.line()) == "" || len(q.rest)-len(strings.TrimLeft(q.rest, " ")) > holder) {
		q.endLine()
	}
}

// value takes what follows a key or a dash. It reports whether the deeper lines below are part of its text.
func (q *quoter) value(afterKey bool) (continues bool) {
	text := withoutComment(q.line())
	switch {
	case text == "" || text == "-":
		return false
	case text[0] == '&' || strings.HasPrefix(text, "!!"):
		q.copy(strings.IndexAny(text+" ", " \t"))
		q.copyAll(" \t")
		return q.value(afterKey)
	case text[0] == '|' || text[0] == '>':
		return true
	case text[0] == '"' || text[0] == '\'':
		return q.quoted()
	case opensCollection(q.rest, false):
		q.collection()
		return false
	case !afterKey && isYAMLKey(text):
		return false
	}
	q.scalar(text, false)
	return true
}

// quoted takes a quoted value or key. A list of quoted texts gets the brackets that it lacks.
func (q *quoter) quoted() (continues bool) {
	length := quotedLength(q.rest)
	if !strings.HasPrefix(q.rest[length:], ",") {
		q.copy(length)
		if !endsKey(q.rest) {
			return false
		}
		q.copy(1)
		q.copyAll(" \t")
		return q.value(true)
	}
	q.out.WriteByte('[')
	q.copy(length)
	for strings.HasPrefix(q.rest, ",") {
		q.copy(1)
		q.copyAll(" \t")
		q.flowScalar(false)
	}
	q.out.WriteByte(']')
	return false
}

// collection takes a [list] or an {object}, up to its closing bracket.
func (q *quoter) collection() {
	var open []byte // the brackets that are not closed yet
	var last byte   // the last bracket, comma or colon, or 0 after text
	for q.rest != "" {
		switch c := q.rest[0]; {
		case c == '#':
			q.endLine()
		case isBlank(c):
			q.copy(1)
		case c == ']' || c == '}':
			q.copy(1)
			open = open[:len(open)-1]
			if len(open) == 0 {
				return
			}
		case len(open) == 0 || opensCollection(q.rest, true):
			q.copy(1)
			open = append(open, c)
			last = c
		case c == ',' || endsKey(q.rest) || c == ':' && last == 0:
			q.copy(1)
			last = c
		case last == 0: // The text of the line above goes on.
			q.copy(strings.IndexAny(q.line()+",", ",]}"))
		default:
			// In a list only an ordinary key makes an object, as in [name: x].
			q.flowScalar(last != ':' && (open[len(open)-1] == '{' || keyLength(q.rest) > 0))
			last = 0
		}
	}
}

// flowScalar takes a key or an entry inside brackets.
func (q *quoter) flowScalar(mayBeKey bool) {
	if strings.HasPrefix(q.rest, `"`) || strings.HasPrefix(q.rest, "'") {
		q.copy(quotedLength(q.rest))
		return
	}
	length, open := 0, 0
	for ; length < len(q.rest) && q.rest[length] != '\n' && !startsComment(q.rest, length); length++ {
		c := q.rest[length]
		if open == 0 && (c == ',' || c == ']' || c == '}' || mayBeKey && endsKey(q.rest[length:])) {
			break
		}
		open += nesting(c)
	}
	text := strings.TrimRight(q.rest[:length], " \t")
	word, _, _ := strings.Cut(q.rest[:length], " ")
	switch {
	case text == "":
		q.copy(length)
	case len(word) < length && (word != "&" && text[0] == '&' || strings.HasPrefix(text, "!!")):
		q.copy(len(word)) // An anchor or a tag.
	default:
		q.scalar(text, true)
	}
}

// scalar takes an unquoted value, and quotes it if YAML would not read it as that text.
func (q *quoter) scalar(text string, inFlow bool) {
	name, starred := strings.CutPrefix(text, "*")
	isAlias := starred && name != "" && (strings.Contains(q.header, "&"+name+" ") || strings.Contains(q.header, "&"+name+"\n"))
	startsPlainly := strings.IndexByte("*!&|>@`%,[]{}", text[0]) < 0
	if strings.IndexByte("-?:", text[0]) >= 0 { // These are signs only when they stand alone.
		startsPlainly = len(text) > 1 && !isBlank(text[1]) && (!inFlow || text[0] == '-')
	}
	misread := strings.Contains(text, ": ") || strings.HasSuffix(text, ":") || inFlow && strings.ContainsAny(text, "[]{},?") ||
		strings.ContainsFunc(text, func(r rune) bool { return r != '\t' && !strconv.IsPrint(r) })
	if isAlias || startsPlainly && !misread {
		q.copy(len(text))
		return
	}
	q.out.WriteString(strconv.Quote(text))
	q.rest = q.rest[len(text):]
}
