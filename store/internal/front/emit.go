package front

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas/loose"
)

// lineWidth is where a collection changes from one line to one line for each entry.
const lineWidth = 100

func emitEntry(value loose.Value) string {
	key := emitText(value.Key, true)
	line := key + ": " + emitFlow(value, false) + "\n"
	nested := slices.ContainsFunc(value.Items, func(item loose.Value) bool { return item.Kind == loose.Object })
	if len(value.Items) == 0 || len(line) <= lineWidth && !nested {
		return line
	}
	var lines strings.Builder
	lines.WriteString(key + ":\n")
	for _, item := range value.Items {
		if value.Kind == loose.List {
			lines.WriteString("  - ")
		} else {
			lines.WriteString("  " + emitText(item.Key, true) + ": ")
		}
		lines.WriteString(emitFlow(item, false) + "\n")
	}
	return lines.String()
}

func emitFlow(value loose.Value, inFlow bool) string {
	parts := make([]string, len(value.Items))
	for i, item := range value.Items {
		parts[i] = emitFlow(item, true)
		if value.Kind == loose.Object {
			parts[i] = emitText(item.Key, true) + ": " + parts[i]
		}
	}
	switch {
	case value.Kind == loose.Null:
		return "null"
	case value.Kind == loose.List:
		return "[" + strings.Join(parts, ", ") + "]"
	case value.Kind == loose.Object:
		return "{" + strings.Join(parts, ", ") + "}"
	case value.Kind == loose.Literal && isPlain(value.Text, inFlow):
		return value.Text
	default:
		return emitText(value.Text, inFlow)
	}
}

// emitText quotes whatever any YAML reader could take for something other than this text.
func emitText(text string, inFlow bool) string {
	_, notNumber := strconv.ParseFloat(text, 64)
	_, notInteger := strconv.ParseInt(text, 0, 64)
	typed := notNumber == nil || notInteger == nil ||
		len(text) <= 5 && slices.Contains([]string{"null", "true", "false", "yes", "no", "on", "off", ".inf", ".nan"}, strings.ToLower(text))
	if !typed && isPlain(text, inFlow) {
		return text
	}
	return strconv.Quote(text)
}

func isPlain(text string, inFlow bool) bool {
	if text == "" || !isWordByte(text[0]) && text[0] != '.' || strings.HasSuffix(text, " ") || strings.HasSuffix(text, ":") ||
		strings.Contains(text, ": ") || strings.Contains(text, " #") || inFlow && strings.ContainsAny(text, ",[]{}?") {
		return false
	}
	return !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) })
}

func isWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c >= 0x80
}

func commentLines(comments []string) string {
	var lines strings.Builder
	for _, comment := range comments {
		lines.WriteString(comment + "\n")
	}
	return lines.String()
}
