package secrets

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/cairn/cairn/schemas/plain"
)

// RedactFields redacts, in place, every exported string that can be reached
// from a pointer, and counts the secrets. A json.RawMessage stays valid JSON.
func RedactFields(pointer any) int {
	return redactValue(reflect.ValueOf(pointer), "")
}

// redactValue takes the map key or the flag that the value stands under as name.
func redactValue(value reflect.Value, name string) (count int) {
	switch value.Kind() {
	case reflect.String:
		text, count := redactNamed(name, value.String())
		if count > 0 {
			value.SetString(text)
		}
		return count
	case reflect.Pointer:
		return redactValue(value.Elem(), name)
	case reflect.Interface:
		if !value.IsNil() {
			var inner reflect.Value
			inner, count = redactCopy(value.Elem(), name)
			if count > 0 {
				value.Set(inner)
			}
		}
	case reflect.Struct:
		for i := range value.NumField() {
			if field := value.Field(i); field.CanSet() || field.Kind() == reflect.Struct && value.Type().Field(i).Anonymous {
				count += redactValue(field, "")
			}
		}
	case reflect.Slice, reflect.Array:
		return redactList(value)
	case reflect.Map:
		for _, key := range value.MapKeys() {
			if key.Kind() == reflect.String {
				name = key.String()
			}
			newKey, inKey := redactCopy(key, "")
			entry, inEntry := redactCopy(value.MapIndex(key), name)
			if inKey+inEntry > 0 {
				value.SetMapIndex(key, reflect.Value{})
				value.SetMapIndex(newKey, entry)
			}
			count += inKey + inEntry
		}
	}
	return count
}

func redactCopy(value reflect.Value, name string) (reflect.Value, int) {
	copied := reflect.New(value.Type()).Elem()
	copied.Set(value)
	return copied, redactValue(copied, name)
}

func redactList(list reflect.Value) (count int) {
	if list.Type() == reflect.TypeFor[json.RawMessage]() {
		data, count := redactJSON(list.Bytes())
		if count > 0 {
			list.SetBytes(data)
		}
		return count
	}
	flag := ""
	for i := range list.Len() {
		element := list.Index(i)
		count += redactValue(element, flag)
		flag = ""
		if element.Kind() == reflect.String && strings.HasPrefix(element.String(), "--") {
			flag = element.String()
		}
	}
	return count
}

func redactNamed(name, text string) (string, int) {
	kind := labelOf(name)
	if kind == header {
		if secret := credentials(text, 0, 6); secret.end > 0 {
			rest, count := Redact(text[secret.end:])
			return text[:secret.start] + Marker + rest, count + 1
		}
	}
	if isSecret(text, kind) && !strings.HasPrefix(text, "--") {
		return Marker, 1
	}
	return Redact(text)
}

// redactJSON rewrites only the strings that hold a secret, so order and numbers stay as they were sent.
func redactJSON(data []byte) (redacted []byte, total int) {
	redacted = plain.RewriteStrings(data, func(name, text string) string {
		text, count := redactNamed(name, text)
		total += count
		return text
	})
	return redacted, total
}
