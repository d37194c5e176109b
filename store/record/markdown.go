package record

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas/loose"
	"github.com/cairn/cairn/store/internal/front"
)

const resolveByHand = "resolve the conflict in the file"

// fileDecoder passes over the keys that other tools and people add.
var fileDecoder = loose.Decoder{KeepEmpty: true, SkipUnknown: true}

// FrontMatter decodes the front matter of any Markdown file into the struct that into
// points to, and gives the body as CleanText does. Unknown keys are passed over.
func FrontMatter(data []byte, into any) (body string, err error) {
	text, err := fileText(data, MaxFileBytes)
	if err != nil {
		return "", refusal("file", err)
	}
	document, err := front.Parse(text)
	if err == nil {
		err = fileDecoder.Decode(document.Value(), into)
	}
	return CleanText(document.Body), err
}

// CleanText is text as a record's body holds it: LF line ends, no blank lines before it and no
// spaces after. Other text can be saved too, but goes quoted into the front matter.
func CleanText(text string) string {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	text = strings.TrimRight(text, " \t\n")
	lead := len(text) - len(strings.TrimLeft(text, " \t\n"))
	return text[strings.LastIndexByte(text[:lead], '\n')+1:]
}

// readMarkdown gives a record's keys and body. With an error, it gives the keys that can be relied on.
func readMarkdown(data []byte, limit int) (keys loose.Value, body string, err error) {
	text, err := fileText(data, limit)
	if err != nil {
		return keys, "", err
	}
	document, syntaxErr := front.Parse(text)
	keys = document.Value()
	keys.Items = slices.DeleteFunc(keys.Items, func(key loose.Value) bool { return strings.EqualFold(key.Key, "id") })
	if err := checkMarkers(text, resolveByHand); err != nil {
		if syntaxErr != nil {
			keys = loose.Value{} // Each side may have its own.
		}
		return keys, "", err
	}
	if err := checkVersion(keys); err != nil {
		return keys, "", err
	}
	if syntaxErr != nil {
		return keys, "", invalid(syntaxErr.Error(), "correct it; put a value in quotes if it holds brackets or starts with a sign")
	}
	if !document.Present {
		err = checkStrayKeys(text)
	}
	return keys, CleanText(document.Body), err
}

// checkStrayKeys refuses a file whose front matter is not where it counts, since its scope would be lost.
func checkStrayKeys(text string) error {
	first := true
	ruled := strings.Contains(text, "---")
	for number, line := range unfencedLines(text) {
		key, _, isKey := strings.Cut(strings.ToLower(line), ":")
		if isKey && (first || ruled) && (key == "paths" || key == "kind") {
			return invalid(fmt.Sprintf("line %d sets %s outside front matter", number, key), "start the file with a line of ---, then the keys, then another ---")
		}
		first = first && strings.TrimSpace(line) == ""
		if !first && !ruled {
			break
		}
	}
	return nil
}

// joinText is a record's text: the front matter's text key, if it has one, and then the body.
func joinText(quoted, body string) string {
	if quoted == "" || body == "" {
		return quoted + body
	}
	return quoted + "\n\n" + body
}

// writeMarkdown changes in the previous file, which held the record was, only what differs in now.
func writeMarkdown(was, now any, previous []byte) ([]byte, error) {
	text, err := fileText(previous, MaxFileBytes)
	if err != nil {
		return nil, err
	}
	document, err := front.Parse(text)
	if err != nil {
		return nil, err
	}
	before, err := valueOf(was)
	if err != nil {
		return nil, err
	}
	after, err := valueOf(now)
	if err != nil {
		return nil, err
	}
	for _, key := range loose.Changes(before, after) {
		if key.Key == "text" {
			document.Body = ""
			if fitsBody(key.Text) {
				document.Body = key.Text + "\n"
				key = loose.Value{Key: key.Key}
			}
		}
		if key.Key != "id" {
			document.Set(key)
		}
	}
	return withLineEnds(document.String(), previous), nil
}

// fitsBody reports whether text would be read back unchanged from a record's body.
func fitsBody(text string) bool {
	return text != "" && text == CleanText(text) && !strings.Contains(text, "\x00") && checkMarkers(text, "") == nil
}

func valueOf(record any) (loose.Value, error) {
	data, err := json.Marshal(record)
	if err != nil {
		return loose.Value{}, err
	}
	return loose.Parse(data)
}
