// Package secrets keeps credentials out of all that Cairn stores and all that it sends.
// Package redact knows them in a text; this one takes them out of whole values.
package secrets

import (
	"reflect"

	"github.com/cairn/cairn/schemas/redact"
)

// Marker stands where a secret was.
const Marker = redact.Marker

// Redact replaces each secret in text with Marker, and counts them. A second call changes nothing.
func Redact(text string) (string, int) { return redact.Text(text) }

// RedactFields redacts, in place, every exported string that can be reached
// from a pointer, and counts the secrets. A json.RawMessage stays valid JSON.
func RedactFields(pointer any) int {
	return walker{write: true}.value(reflect.ValueOf(pointer), "")
}

// Count says how many secrets RedactFields would find, and changes nothing.
func Count[T any](value T) int { return walker{}.value(reflect.ValueOf(&value), "") }

// Outgoing gives a result as it may leave Cairn. Every interface passes its results through it.
// A result shares memory with cached records, so one that holds a secret is copied first.
func Outgoing[T any](result T) T {
	if Count(result) > 0 {
		unshare(reflect.ValueOf(&result).Elem())
		RedactFields(&result)
	}
	return result
}
