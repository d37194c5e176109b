package jsonedit

import (
	"bytes"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/cairn/cairn/store/managed"
)

const spacing = " \t\r\n"

// Put writes a value into a slot, in the style of the text around it. The value
// is standard JSON, laid out as it should appear, with a tab for each level.
func Put(text string, slot Slot, value string, layout *Layout) (string, error) {
	for {
		trail, err := descend(text, slot)
		if err != nil {
			return text, err
		}
		depth := len(trail)
		if depth == 0 {
			eol := managed.LineEnd(text)
			if text != "" {
				text += eol
			}
			text += "{}" + eol
			note(&layout.Added, nil)
			continue
		}
		w := writer{text: text, trail: trail, eol: managed.LineEnd(text), keys: slot.In[:depth-1], layout: layout}
		if depth > len(slot.In) {
			return w.put(slot, value), nil
		}
		empty := "{}"
		if kind, _ := slot.kindAt(depth); kind == '[' {
			empty = "[]"
		}
		text = w.append(slot.In[depth-1], empty)
		note(&layout.Added, slot.In[:depth])
	}
}

// writer adds to the last container of a trail.
type writer struct {
	text   string
	eol    string
	trail  []container
	keys   []string
	layout *Layout
}

func (w writer) holder() container { return w.trail[len(w.trail)-1] }

func (w writer) put(slot Slot, value string) string {
	at := w.holder().index(slot)
	if at < 0 {
		return w.append(slot.Key, value)
	}
	old := w.holder().items[at]
	styled := compact("", value)
	if startsLine(old) {
		styled = w.spread("", value, indentAt(w.text, old.head.StartOffset))
	}
	return w.text[:old.value.StartOffset] + styled + w.text[old.value.EndOffset:]
}

func (w writer) append(key, value string) string {
	holder := w.holder()
	text := w.text
	closer := holder.EndOffset - 1
	if len(holder.items) == 0 {
		return w.fill(key, value)
	}
	last := holder.items[len(holder.items)-1]
	end := last.value.EndOffset
	before := ","
	after := ""
	if comma := commaAfter(text, last); comma >= 0 {
		end = comma + 1
		before = ""
		after = ","
	}
	if !startsLine(last) {
		return text[:end] + before + " " + compact(key, value) + after + text[end:]
	}
	indent := indentAt(text, last.head.StartOffset)
	at := pastComments(text, end, closer)
	return text[:end] + before + text[end:at] + w.eol + indent + w.spread(key, value, indent) + after + text[at:]
}

// fill adds the first item of a container.
func (w writer) fill(key, value string) string {
	holder := w.holder()
	text := w.text
	opener, closer := holder.StartOffset, holder.EndOffset-1
	at := pastComments(text, opener+1, closer)
	outer := indentAt(text, opener)
	fold := ""
	if !strings.Contains(text[opener:closer], "\n") {
		if depth := len(w.keys); depth > 0 {
			parent := w.trail[depth-1]
			if !startsLine(parent.items[parent.index(Slot{Key: w.keys[depth-1]})]) {
				return text[:at] + compact(key, value) + text[at:]
			}
		}
		fold = w.eol + outer
		if !w.layout.added(w.keys) {
			note(&w.layout.Unfolded, w.keys)
		}
	}
	indent := outer + w.level()
	return text[:at] + w.eol + indent + w.spread(key, value, indent) + fold + text[at:]
}

// level is one level of the text's indentation.
func (w writer) level() string {
	if top := w.trail[0].items; len(top) > 0 && startsLine(top[0]) {
		return indentAt(w.text, top[0].head.StartOffset)
	}
	return "  "
}

func (w writer) spread(key, value, indent string) string {
	return label(key) + strings.NewReplacer("\t", w.level(), "\n", w.eol+indent).Replace(value)
}

func compact(key, value string) string {
	var out bytes.Buffer
	_ = json.Compact(&out, []byte(value)) // The value is Cairn's own.
	return label(key) + out.String()
}

func label(key string) string {
	if key == "" {
		return ""
	}
	return strconv.Quote(key) + ": "
}

func startsLine(it item) bool { return bytes.ContainsRune(it.head.BeforeExtra, '\n') }

// indentAt is the indentation of the line that holds an offset.
func indentAt(text string, offset int) string {
	line := text[strings.LastIndexByte(text[:offset], '\n')+1 : offset]
	return line[:len(line)-len(strings.TrimLeft(line, " \t"))]
}

// commaAfter is the offset of the comma that follows an item, or -1.
func commaAfter(text string, it item) int {
	if at := it.value.EndOffset + len(it.value.AfterExtra); text[at] == ',' {
		return at
	}
	return -1
}

// pastComments is the end of the last line between two offsets that holds a comment, or of the first line.
func pastComments(text string, from, to int) int {
	at := from + len(strings.TrimRight(text[from:to], spacing))
	if line, _, found := strings.Cut(text[at:to], "\n"); found {
		at += len(strings.TrimSuffix(line, "\r"))
	}
	return at
}
