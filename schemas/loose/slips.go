package loose

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

var (
	placeholders = []string{"null", "nil", "none", "undefined", "n/a", "not applicable", "not set", "-"}
	// verbatimFields hold an answer, a search or a key, which any text can be.
	verbatimFields = []string{"value", "query", "key", "namespace", "version", "remove"}
	// pathFields may name a file that is called none. Only the disk can tell, so the tool decides.
	pathFields = []string{"path", "paths", "files", "readPaths", "writeTargets", "cites", "inputs"}
)

// Placeholder reports whether a text is what a model writes in a field that it means to leave out.
func Placeholder(text string) bool {
	const longest = 24
	if len(text) > longest {
		return false
	}
	word := strings.Trim(strings.TrimSuffix(strings.TrimSpace(text), "."), `()<>"' `)
	return slices.Contains(placeholders, strings.ToLower(word))
}

// withoutPlaceholders gives a field's value with each placeholder turned into null.
func withoutPlaceholders(field string, from Value) Value {
	if slices.Contains(verbatimFields, field) || slices.Contains(pathFields, field) {
		return from
	}
	if from.Kind == String && Placeholder(from.Text) {
		return Value{}
	}
	isPlaceholder := func(entry Value) bool { return entry.Kind == String && Placeholder(entry.Text) }
	if from.Kind == List && slices.ContainsFunc(from.Items, isPlaceholder) {
		return Value{Kind: List, Items: slices.DeleteFunc(slices.Clone(from.Items), isPlaceholder)}
	}
	return from
}

// callMarkup finds the tags in which models write a call: an argument's opening tag,
// a closing tag with another tag after it, and a closing tag at the end of the text.
var callMarkup = lazy.Regexp(`<(?:\w+:)?parameter(?:\s+name)?=["']?(\w+)["']?>|</([\w:]+)>\s*(?:<(\w+)>|$)`)

// checkMarkup refuses a text in which the model closed one argument wrongly, so that the later ones arrived inside it.
// XML that is only talked about passes: it is in backticks, or its tags are balanced, or it names none of the fields.
func checkMarkup(text string, fields []string) *schemas.InputError {
	if !strings.Contains(text, "</") && !strings.Contains(text, "parameter") {
		return nil
	}
	for _, at := range callMarkup().FindAllStringSubmatchIndex(text, -1) {
		before, tag, after := text[:at[0]], text[at[0]:at[1]], text[at[1]:]
		group := func(n int) string { return text[max(at[2*n], 0):max(at[2*n+1], 0)] }
		opened, closed, next := group(1), group(2), group(3)
		slipped := false
		switch {
		case strings.Count(before, "`")%2 == 1:
		case opened != "":
			slipped = slices.Contains(fields, opened) && (!strings.Contains(after, "parameter>") || endsWithStrayTag(before))
		case !strings.Contains(before, "<"+closed):
			name := closed[strings.LastIndexByte(closed, ':')+1:]
			slipped = name == "parameter" || name == "invoke" || name == "function_calls" || slices.Contains(fields, next)
		}
		if slipped {
			return schemas.BadInput("", fmt.Sprintf("it holds the markup of a tool call (%s), so the fields after it did not arrive", clipped(strings.Join(strings.Fields(tag), " "))),
				"send the call again with each field as its own argument; put markup that you mean in backticks")
		}
	}
	return nil
}

// endsWithStrayTag reports whether a text ends with a closing tag that nothing in it opened.
func endsWithStrayTag(text string) bool {
	text = strings.TrimSpace(text)
	at := strings.LastIndex(text, "</")
	name, closed := strings.CutSuffix(text[at+1:], ">")
	return at >= 0 && closed && !strings.Contains(text[:at], "<"+name[1:])
}
