package loose

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
)

// Parse reads one JSON document. Its error is a *schemas.InputError.
func Parse(data []byte) (Value, error) {
	value, err := parse(data, 0)
	if err != nil {
		err.Field = RootField
		return Value{}, err
	}
	return value, nil
}

var errTooDeep = errors.New("too deep")

// parse reads a document that lies inside depth lists and objects.
func parse(data []byte, depth int) (Value, *schemas.InputError) {
	r := jsonReader{tokens: plain.Tokens(data), text: string(data), deepest: schemas.MaxNesting - depth}
	value, err := r.value()
	if errors.Is(err, errTooDeep) {
		return Value{}, schemas.BadInput("", fmt.Sprintf("it is nested past the limit of %d levels", schemas.MaxNesting), "flatten it")
	}
	if err != nil || strings.Trim(r.text[r.tokens.InputOffset():], space) != "" {
		return Value{}, syntaxError(data)
	}
	return value, nil
}

func syntaxError(data []byte) *schemas.InputError {
	cause := "it is not valid JSON"
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(data, new(json.RawMessage))); ok {
		line := 1 + bytes.Count(data[:max(syntax.Offset-1, 0)], []byte("\n"))
		cause = fmt.Sprintf("%s at line %d: %v", cause, line, syntax)
	}
	return schemas.BadInput("", cause, "correct the JSON: it takes double quotes, and no comment or trailing comma")
}

const space = " \t\r\n"

type jsonReader struct {
	tokens  *jsontext.Decoder
	text    string
	deepest int
}

func (r *jsonReader) value() (value Value, err error) {
	start := r.tokens.InputOffset()
	token, err := r.tokens.ReadToken()
	if err != nil {
		return value, err
	}
	switch token.Kind() {
	case '"':
		value = Value{Kind: String, Text: token.String()}
	case '[':
		value.Kind = List
		value.Items, err = r.items(']')
	case '{':
		value.Kind = Object
		value.Items, err = r.items('}')
	case 'n':
	default:
		value = Value{Kind: Literal, Text: token.String()}
	}
	value.source = strings.TrimLeft(r.text[start:r.tokens.InputOffset()], space+",:")
	return value, err
}

// items reads the entries of a list or the members of an object, and its closing bracket.
func (r *jsonReader) items(closing jsontext.Kind) (items []Value, err error) {
	if r.tokens.StackDepth() > r.deepest {
		return nil, errTooDeep
	}
	for r.tokens.PeekKind() != closing {
		key := ""
		if closing == '}' {
			name, err := r.tokens.ReadToken()
			if err != nil {
				return nil, err
			}
			key = name.String()
		}
		item, err := r.value()
		if err != nil {
			return nil, err
		}
		item.Key = key
		items = append(items, item)
	}
	_, err = r.tokens.ReadToken()
	return items, err
}
