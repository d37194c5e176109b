package loose

import (
	"encoding/json"
	"strconv"
	"strings"
)

// Kind is the form in which a value was written.
type Kind uint8

// The kinds of value. A Literal is a scalar without quotes.
const (
	Null Kind = iota
	String
	Literal
	List
	Object
)

// Value is a piece of a JSON or YAML document.
type Value struct {
	Kind Kind
	// Key is its name in the object that holds it.
	Key string
	// Text is a scalar's content.
	Text string
	// Items are a list's entries or an object's members.
	Items []Value

	source string // the JSON that it was parsed from
}

// Member finds an object's member by a name in any spelling.
func (v Value) Member(name string) (Value, bool) {
	if v.Kind == Object {
		for _, member := range v.Items {
			if SameName(member.Key, name) {
				return member, true
			}
		}
	}
	return Value{}, false
}

func (v Value) omitted() bool {
	return v.Kind == Null || v.Kind == String && v.Text == "" || v.Kind == List && len(v.Items) == 0
}

// JSON is the value as JSON: byte for byte, if that is what it came from.
func (v Value) JSON() string {
	switch {
	case v.source != "":
		return v.source
	case v.Kind == Null:
		return "null"
	case v.Kind == Literal && json.Valid([]byte(v.Text)):
		return v.Text
	case v.Kind == String || v.Kind == Literal:
		quoted, _ := json.Marshal(v.Text) // a string always encodes
		return string(quoted)
	}
	parts := make([]string, len(v.Items))
	for i, item := range v.Items {
		parts[i] = item.JSON()
		if v.Kind == Object {
			parts[i] = Value{Kind: String, Text: item.Key}.JSON() + ":" + parts[i]
		}
	}
	if v.Kind == Object {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ",") + "]"
}

// described names the value in an error.
func (v Value) described() string {
	switch v.Kind {
	case List:
		return "a list"
	case Object:
		return "an object"
	default:
		return strconv.Quote(clipped(v.Text))
	}
}

// clipped keeps an error short whatever it quotes.
func clipped(text string) string {
	const most = 60
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// Changes lists the members of after that differ from those of before, and a Null for each that is gone.
func Changes(before, after Value) []Value {
	var changes []Value
	for _, member := range after.Items {
		if old, ok := before.Member(member.Key); !ok || old.JSON() != member.JSON() {
			changes = append(changes, member)
		}
	}
	for _, member := range before.Items {
		if _, ok := after.Member(member.Key); !ok {
			changes = append(changes, Value{Key: member.Key})
		}
	}
	return changes
}
