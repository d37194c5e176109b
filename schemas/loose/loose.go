// Package loose decodes what agents send and what people type into Go structs.
// It is driven by the struct tags that the JSON Schemas come from, so it forgives
// differences of form and reports every difference of meaning.
package loose

import (
	"bytes"
	"fmt"
	"reflect"

	"github.com/cairn/cairn/schemas"
)

// JSON decodes a tool's arguments into the struct that into points to.
// Every error is a *schemas.InputError.
func JSON(data []byte, into any) error {
	if len(data) > schemas.MaxRequestBytes {
		return schemas.BadInput(RootField,
			fmt.Sprintf("the request has %d bytes, past the limit of %d KiB", len(data), schemas.MaxRequestBytes>>10),
			"send less in one call, and refer to files by path")
	}
	var root Value
	if len(bytes.TrimSpace(data)) > 0 {
		var err error
		if root, err = Parse(data); err != nil {
			return err
		}
	}
	return Decoder{fromModel: true}.Decode(root, into)
}

// RootField stands for the whole input in an error.
const RootField = "input"

// Decoder holds the choices in which stored files differ from arguments.
type Decoder struct {
	// KeepEmpty lets "" stand as an entry of a list and as the value of a required field.
	KeepEmpty bool
	// SkipUnknown passes over unknown fields of the outermost object.
	SkipUnknown bool

	// fromModel looks out for a model's slips: placeholders, and the markup of a call inside a text.
	fromModel bool
}

// Decode fills what into points to. Every error is a *schemas.InputError.
func (d Decoder) Decode(root Value, into any) error {
	if root.omitted() {
		root = Value{Kind: Object}
	}
	run := decoding{Decoder: d}
	if err := run.value(root, reflect.ValueOf(into).Elem(), nil); err != nil {
		if err.Field == "" {
			err.Field = RootField
		}
		return err
	}
	return nil
}
