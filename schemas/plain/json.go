package plain

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Marshal is compact JSON with no HTML escapes, which would cost a reader six characters each.
func Marshal(value any) ([]byte, error) {
	text, err := compact(value)
	return []byte(text), err
}

// JSON is Marshal with every string made Visible.
func JSON(value any) ([]byte, error) {
	text, err := JSONText(value)
	return []byte(text), err
}

// JSONText is JSON as a string.
func JSONText(value any) (string, error) {
	text, err := compact(value)
	if escapesControl(text) {
		text = spellEscapes(text)
	}
	return Visible(text), err
}

func compact(value any) (string, error) {
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return strings.TrimSuffix(out.String(), "\n"), err
}

func escapesControl(text string) bool {
	for {
		_, after, found := strings.Cut(text, `\`)
		if !found {
			return false
		}
		text = after[1:]
		if strings.IndexByte("ubfr", after[0]) >= 0 {
			return true
		}
	}
}

// spellEscapes rewrites the control characters that the encoder escaped, which a client would decode again.
func spellEscapes(text string) string {
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, `\`)
		out.WriteString(before)
		if !found {
			return out.String()
		}
		text = after[1:]
		switch {
		case after[0] == 'u':
			out.WriteString("<U+" + strings.ToUpper(text[:4]) + ">")
			text = text[4:]
		case after[0] == 'r' && strings.HasPrefix(text, `\n`):
		case strings.IndexByte("bfr", after[0]) >= 0:
			fmt.Fprintf(&out, "<U+%04X>", "\b\f\r"[strings.IndexByte("bfr", after[0])])
		default:
			out.WriteString(`\` + after[:1])
		}
	}
}

// Tokens reads JSON as encoding/json accepts it.
func Tokens(data []byte) *jsontext.Decoder {
	return jsontext.NewDecoder(bytes.NewBuffer(data), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
}

// RewriteStrings changes the strings of a JSON text, names too, and leaves every other byte as it is.
// Name is that of the member whose value, or first element, the text is.
func RewriteStrings(data []byte, rewrite func(name, text string) string) []byte {
	var out []byte
	copied := 0
	name := ""
	tokens := Tokens(data)
	for {
		start := int(tokens.InputOffset())
		token, err := tokens.ReadToken()
		if err != nil {
			break
		}
		if token.Kind() != '"' {
			if token.Kind() != '[' {
				name = ""
			}
			continue
		}
		text := token.String()
		if changed := rewrite(name, text); changed != text {
			start += bytes.IndexByte(data[start:], '"')
			quoted, _ := Marshal(changed) // A string always encodes.
			out = append(append(out, data[copied:start]...), quoted...)
			copied = int(tokens.InputOffset())
		}
		name = ""
		if holder, length := tokens.StackIndex(tokens.StackDepth()); holder == '{' && length%2 == 1 {
			name = text
		}
	}
	if copied == 0 {
		return data
	}
	return append(out, data[copied:]...)
}
