package front

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
)

// needsWholeParse reports whether the keys cannot be read one by one: they are
// indented or inside braces, or one may refer to another's anchor.
func needsWholeParse(header string) bool {
	for line := range strings.Lines(header) {
		if isAside(line) {
			continue
		}
		if line[0] == ' ' || line[0] == '{' {
			return true
		}
		break
	}
	for _, after := range strings.Split(header, " &")[1:] {
		name := after[:strings.IndexAny(after+" ", " \n")]
		if name != "" && isWordByte(name[0]) && strings.Contains(header, "*"+name) {
			return yaml.Unmarshal([]byte(header), new(yaml.Node)) == nil
		}
	}
	return false
}

// libraryEntries reads any YAML mapping that starts at this line of its file.
func libraryEntries(text string, line int) ([]entry, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		if fault, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, fmt.Errorf("line %d: %s", line+min(max(fault.Mark.Line, 1), strings.Count(text, "\n"))-1, fault.Message)
		}
		return nil, fmt.Errorf("line %d: %w", line, err)
	}
	if len(document.Content) != 1 || document.Content[0].Kind != yaml.MappingNode {
		return nil, fmt.Errorf(`line %d is not of the form "key: value"`, line)
	}
	mapping := document.Content[0]
	reading := conversion{room: 2*len(text) + 1000}
	reading.keepComments(&document)
	reading.keepComments(mapping)
	var entries []entry
	for i := 0; i < len(mapping.Content); i += 2 {
		value := reading.member(mapping.Content[i], mapping.Content[i+1], 1)
		if reading.room < 0 {
			return nil, fmt.Errorf("line %d nests past the limit of %d levels, or repeats an anchor too often", line+mapping.Content[i].Line-1, schemas.MaxNesting)
		}
		entries = append(entries, entry{text: commentLines(reading.comments) + emitEntry(value), value: value, comments: reading.comments})
		reading.comments = nil
	}
	return entries, nil
}

// conversion turns the library's nodes into values. Its room bounds what aliases can multiply.
type conversion struct {
	room     int
	comments []string
}

func (c *conversion) keepComments(node *yaml.Node) {
	for _, comment := range []string{node.HeadComment, node.LineComment, node.FootComment} {
		if comment != "" {
			c.comments = append(c.comments, comment)
		}
	}
}

func (c *conversion) member(key, node *yaml.Node, depth int) loose.Value {
	c.keepComments(key)
	value := c.value(node, depth)
	value.Key = key.Value
	return value
}

func (c *conversion) value(node *yaml.Node, depth int) loose.Value {
	if c.room -= 1 + len(node.Value)/8; c.room < 0 || depth > schemas.MaxNesting {
		c.room = -1
		return loose.Value{}
	}
	c.keepComments(node)
	switch {
	case node.Kind == yaml.AliasNode:
		return c.value(node.Alias, depth+1)
	case node.Kind == yaml.SequenceNode:
		list := loose.Value{Kind: loose.List}
		for _, item := range node.Content {
			list.Items = append(list.Items, c.value(item, depth+1))
		}
		return list
	case node.Kind == yaml.MappingNode:
		return c.object(node, depth)
	case node.Style == 0:
		return plain(node.Value)
	default:
		return loose.Value{Kind: loose.String, Text: node.Value}
	}
}

func (c *conversion) object(node *yaml.Node, depth int) loose.Value {
	object := loose.Value{Kind: loose.Object}
	var merged []loose.Value
	for i := 0; i < len(node.Content); i += 2 {
		if member := c.member(node.Content[i], node.Content[i+1], depth+1); member.Key == "<<" && member.Kind == loose.Object {
			merged = append(merged, member.Items...)
		} else {
			object.Items = append(object.Items, member)
		}
	}
	own := map[string]bool{}
	for _, member := range object.Items {
		own[member.Key] = true
	}
	object.Items = append(object.Items, slices.DeleteFunc(merged, func(member loose.Value) bool { return own[member.Key] })...)
	return object
}
