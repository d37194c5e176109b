package loose

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cairn/cairn/schemas"
)

// decoding is one run of a Decoder. An error's field path is built on the way out, so success pays nothing for it.
type decoding struct {
	Decoder
	depth int
	// arguments are the names of the outermost object's fields, and field is the one being decoded at any depth.
	arguments []string
	field     string
}

func (d *decoding) value(from Value, into reflect.Value, enum []string) *schemas.InputError {
	kind := into.Kind()
	switch target := into.Addr().Interface().(type) {
	case *time.Time:
		return setTime(single(from), target)
	case *json.RawMessage:
		inner, err := d.unquoted(from)
		*target = json.RawMessage(inner.JSON())
		return err
	case json.Unmarshaler, *any:
		if err := json.Unmarshal([]byte(from.JSON()), target); err != nil {
			return schemas.BadInput("", err.Error(), "correct the value")
		}
		return nil
	}
	if kind == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		return d.value(from, into.Elem(), enum)
	}
	if kind != reflect.Slice && kind != reflect.Map && kind != reflect.Struct {
		return d.scalar(single(from), into, enum)
	}

	from, err := d.unquoted(from)
	if err != nil {
		return err
	}
	d.depth++
	switch kind {
	case reflect.Slice:
		err = d.list(d.meant(from), into, enum)
	case reflect.Map:
		err = d.table(from, into)
	default:
		err = d.object(single(from), into)
	}
	d.depth--
	return err
}

func (d *decoding) scalar(from Value, into reflect.Value, enum []string) *schemas.InputError {
	if d.fromModel {
		if err := checkMarkup(from.Text, d.arguments); err != nil {
			return err
		}
	}
	return setScalar(from, into, enum)
}

// meant is the present field's value without a model's placeholders.
func (d *decoding) meant(from Value) Value {
	if !d.fromModel {
		return from
	}
	return withoutPlaceholders(d.field, from)
}

// single is the only entry of a list, where one value is expected.
func single(from Value) Value {
	switch {
	case from.Kind != List || len(from.Items) != 1:
		return from
	case from.Items[0].Kind == Null:
		return Value{}
	default:
		return from.Items[0]
	}
}

// unquoted decodes a list or object that was sent as a JSON string. Other text, such as
// "[WIP] parser" or "{a,b}/*.go", stays text; text that is plainly broken JSON is an error.
func (d *decoding) unquoted(from Value) (Value, *schemas.InputError) {
	text := strings.Trim(from.Text, " \t\r\n")
	if from.Kind != String || text == "" || text[0] != '[' && text[0] != '{' {
		return from, nil
	}
	inner, err := parse([]byte(text), d.depth)
	if err == nil {
		return inner, nil
	}
	if rest := strings.TrimLeft(text, "[{ \t\r\n"); rest == "" || rest[0] == '"' || rest[0] == '\'' || json.Valid([]byte(text)) {
		return from, err
	}
	return from, nil
}

func (d *decoding) list(from Value, into reflect.Value, enum []string) *schemas.InputError {
	entries := from.Items
	if from.Kind != List {
		entries = []Value{from}
	}
	holdsText := into.Type().Elem().Kind() == reflect.String
	into.SetZero()
	into.Grow(len(entries))
	for i, entry := range entries {
		if entry.omitted() && (!d.KeepEmpty || !holdsText || entry.Kind != String) {
			continue
		}
		into.SetLen(into.Len() + 1)
		if err := d.value(entry, into.Index(into.Len()-1), enum); err != nil {
			return under("["+strconv.Itoa(i)+"]", err)
		}
	}
	if into.Len() == 0 {
		into.SetZero()
	}
	return nil
}

// table fills a map from an object, or from entries of the form NAME=value.
func (d *decoding) table(from Value, into reflect.Value) *schemas.InputError {
	members := from.Items
	if from.Kind != Object && from.Kind != List {
		members = []Value{from}
	}
	into.Set(reflect.MakeMapWithSize(into.Type(), len(members)))
	for _, member := range members {
		if from.Kind != Object {
			name, text, ok := strings.Cut(member.Text, "=")
			if !ok {
				return mismatch(member, "an object", "give names with their values")
			}
			member = Value{Kind: String, Key: name, Text: text}
		}
		key := reflect.ValueOf(member.Key).Convert(into.Type().Key())
		if into.MapIndex(key).IsValid() {
			return repeated(member.Key)
		}
		entry := reflect.New(into.Type().Elem()).Elem()
		if !member.omitted() {
			if err := d.value(member, entry, nil); err != nil {
				return under(fieldName(member.Key), err)
			}
		}
		into.SetMapIndex(key, entry)
	}
	return nil
}

func (d *decoding) object(from Value, into reflect.Value) *schemas.InputError {
	layout := layoutOf(into.Type())
	if from.Kind != Object {
		name, ok := layout.shorthand()
		if !ok || from.Kind == List || d.depth == 1 || from.Kind == Literal && from.source != "" {
			return mismatch(from, "an object", "give an object with fields from: "+strings.Join(layout.names, ", "))
		}
		if d.fromModel && into.Type() == reflect.TypeFor[schemas.DecisionInput]() && !asks(from.Text) {
			name = "value" // An agent that states a decision has made it. A person who lists one in a file has not.
		}
		from.Key = name
		from = Value{Kind: Object, Items: []Value{from}}
	}
	if d.depth == 1 {
		d.arguments = layout.names
	}
	given := make([]bool, len(layout.fields))
	for _, member := range from.Items {
		at, known := layout.find(member.Key)
		if !known {
			if d.SkipUnknown && d.depth == 1 {
				continue
			}
			return unknown(member.Key, layout.names)
		}
		field := &layout.fields[at]
		d.field = field.name
		member = d.meant(member)
		if member.omitted() {
			given[at] = given[at] || d.KeepEmpty && field.required
			continue
		}
		if given[at] {
			return repeated(field.name)
		}
		given[at] = true
		if err := d.value(member, into.FieldByIndex(field.index), field.enum); err != nil {
			return under(field.name, err)
		}
	}
	for at := range layout.fields {
		if field := &layout.fields[at]; field.required && !given[at] {
			return schemas.BadInput(field.name, "it is required, and is missing or empty", "give "+field.name)
		}
	}
	return nil
}

// asks reports whether a text ends in a question mark, which quotes or emphasis may follow.
func asks(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, " \t\r\n\"'”’»」)）*_!"))
	return strings.ContainsRune("?？؟", last)
}

// under puts an error's field below a parent.
func under(parent string, err *schemas.InputError) *schemas.InputError {
	if err.Field != "" && err.Field[0] != '[' {
		parent += "."
	}
	err.Field = parent + err.Field
	return err
}

// fieldName shows a key that came from outside, quoted if it is not a plain word.
func fieldName(key string) string {
	quoted := strconv.Quote(clipped(key))
	if key != "" && quoted[1:len(quoted)-1] == key && !strings.ContainsAny(key, " [") {
		return key
	}
	return quoted
}

func unknown(key string, names []string) *schemas.InputError {
	if len(names) == 0 {
		return schemas.BadInput(fieldName(key), "unknown field", "leave it out")
	}
	nearest, edits := Nearest(key, names)
	fix := fmt.Sprintf("use %q, the nearest known field, or leave it out", nearest)
	if edits > 2 {
		fix += "; the fields are " + strings.Join(names, ", ")
	}
	return schemas.BadInput(fieldName(key), "unknown field", fix)
}

func repeated(key string) *schemas.InputError {
	return schemas.BadInput(fieldName(key), "it is given twice", "keep one")
}

func mismatch(from Value, want, fix string) *schemas.InputError {
	return schemas.BadInput("", fmt.Sprintf("expected %s, got %s", want, from.described()), fix)
}
