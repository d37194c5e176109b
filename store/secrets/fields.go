package secrets

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/schemas/redact"
)

// walker counts the secrets in a value and, with write, replaces them.
type walker struct{ write bool }

// value takes the map key or the flag that the value stands under as name.
func (w walker) value(value reflect.Value, name string) (count int) {
	switch value.Kind() {
	case reflect.String:
		text, count := redact.Named(name, value.String())
		if count > 0 && w.write {
			value.SetString(text)
		}
		return count
	case reflect.Pointer:
		return w.value(value.Elem(), name)
	case reflect.Interface:
		if !value.IsNil() {
			var inner reflect.Value
			inner, count = w.copied(value.Elem(), name)
			if count > 0 && w.write {
				value.Set(inner)
			}
		}
	case reflect.Struct:
		count = w.decision(value)
		for i := range value.NumField() {
			if reachable(value, i) {
				count += w.value(value.Field(i), "")
			}
		}
	case reflect.Slice, reflect.Array:
		return w.list(value)
	case reflect.Map:
		return w.entries(value)
	}
	return count
}

// reachable reports whether a field is exported, or embeds a struct that may have such fields.
func reachable(parent reflect.Value, index int) bool {
	field := parent.Field(index)
	return field.CanSet() || field.Kind() == reflect.Struct && parent.Type().Field(index).Anonymous
}

// decision judges a decision's value by its id and its question, which say what the value is.
func (w walker) decision(value reflect.Value) int {
	if value.Type() != reflect.TypeFor[schemas.DecisionInput]() || !value.CanSet() {
		return 0
	}
	decision, _ := reflect.TypeAssert[*schemas.DecisionInput](value.Addr())
	text, count := redact.Answer(decision.Question+" "+decision.ID, decision.Value)
	if count > 0 && w.write {
		// The user's words often repeat the secret, in a sentence that would not give it away.
		if text == Marker {
			decision.Source = strings.ReplaceAll(decision.Source, strings.TrimSpace(decision.Value), Marker)
		}
		decision.Value = text
	}
	return count
}

func (w walker) copied(value reflect.Value, name string) (reflect.Value, int) {
	copied := settable(value)
	return copied, w.value(copied, name)
}

func settable(value reflect.Value) reflect.Value {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	return copied
}

func (w walker) entries(table reflect.Value) (count int) {
	for _, key := range table.MapKeys() {
		name := ""
		if key.Kind() == reflect.String && !strings.Contains(key.String(), "/") { // A path says nothing about the digest beside it.
			name = key.String()
		}
		if field, isOwn := reflect.TypeAssert[schemas.OwnField](key); isOwn {
			name = field.Name
		}
		newKey, inKey := w.copied(key, "")
		entry, inEntry := w.copied(table.MapIndex(key), name)
		if inKey+inEntry > 0 && w.write {
			table.SetMapIndex(key, reflect.Value{})
			table.SetMapIndex(newKey, entry)
		}
		count += inKey + inEntry
	}
	return count
}

func (w walker) list(list reflect.Value) (count int) {
	if list.Type() == reflect.TypeFor[json.RawMessage]() {
		data, count := redactJSON(list.Bytes())
		if count > 0 && w.write {
			list.SetBytes(data)
		}
		return count
	}
	if list.Type().Elem().Kind() == reflect.Uint8 {
		return 0
	}
	flag := ""
	for i := range list.Len() {
		element := list.Index(i)
		count += w.value(element, flag)
		flag = ""
		if element.Kind() == reflect.String && strings.HasPrefix(element.String(), "--") {
			flag = element.String()
		}
	}
	return count
}

// redactJSON rewrites only the strings that hold a secret, so order and numbers stay as they were sent.
func redactJSON(data []byte) (redacted []byte, total int) {
	topic := "" // What the last member called name, key or id said.
	redacted = plain.RewriteStrings(data, func(name, text string) string {
		var count int
		switch strings.ToLower(name) {
		case "name", "key", "id":
			topic = text
			text, count = redact.Text(text)
		case "value":
			text, count = redact.Answer(topic, text)
		default:
			text, count = redact.Named(name, text)
		}
		total += count
		return text
	})
	return redacted, total
}
