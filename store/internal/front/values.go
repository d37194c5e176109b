package front

import (
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/loose"
)

// conversion turns the library's nodes into values. Its room bounds what aliases can multiply.
type conversion struct {
	room     int
	comments []string
	aliased  bool
}

func (c *conversion) keepComments(node *yaml.Node) {
	for _, comment := range []string{node.HeadComment, node.LineComment, node.FootComment} {
		for line := range strings.Lines(comment) {
			line = strings.TrimSpace(line)
			if line != "" {
				c.comments = append(c.comments, line)
			}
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
	c.room -= 1 + len(node.Value)/8
	if c.room < 0 || depth > schemas.MaxNesting {
		c.room = -1
		return loose.Value{}
	}
	c.keepComments(node)
	switch {
	case node.Kind == yaml.AliasNode:
		c.aliased = true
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
		return unquoted(node.Value)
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

func unquoted(text string) loose.Value {
	switch text {
	case "", "~", "null", "Null", "NULL":
		return loose.Value{Text: text}
	default:
		return loose.Value{Kind: loose.Literal, Text: text}
	}
}
