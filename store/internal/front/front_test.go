package front

import (
	"fmt"
	"reflect"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

func node(t *rapid.T, depth int) *yaml.Node {
	made := &yaml.Node{Kind: yaml.ScalarNode}
	if depth == 0 {
		made.Kind = yaml.MappingNode
	} else if depth < 4 {
		made.Kind = rapid.SampledFrom([]yaml.Kind{yaml.ScalarNode, yaml.ScalarNode, yaml.SequenceNode, yaml.MappingNode}).Draw(t, "kind")
	}
	if made.Kind == yaml.ScalarNode {
		made.Tag = "!!str"
		made.Value = rapid.StringMatching(`([ab1 :#,'"*{}\[\]\\\n-]|word word ){0,12}`).Draw(t, "text")
		made.Style = rapid.SampledFrom([]yaml.Style{0, 0, yaml.SingleQuotedStyle, yaml.DoubleQuotedStyle, yaml.LiteralStyle}).Draw(t, "style")
		return made
	}
	if rapid.IntRange(0, 3).Draw(t, "flow") == 3 {
		made.Style = yaml.FlowStyle
	}
	for i := range rapid.IntRange(1, 3).Draw(t, "entries") {
		if made.Kind == yaml.MappingNode {
			made.Content = append(made.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: fmt.Sprint("key", i)})
		}
		made.Content = append(made.Content, node(t, depth+1))
	}
	return made
}

func TestQuotingLeavesValidYAMLAsItIs(t *testing.T) {
	seeded.Check(t, 3000, func(t *rapid.T) {
		header, err := yaml.Dump(node(t, 0), yaml.WithIndent(rapid.IntRange(2, 4).Draw(t, "indent")), yaml.WithLineWidth(rapid.SampledFrom([]int{20, 200}).Draw(t, "width")))
		if err != nil {
			t.Fatal(err)
		}
		var want, got any
		if yaml.Unmarshal(header, &want) != nil {
			t.Skip("the library cannot read what it wrote")
		}
		quoted := quote(string(header))
		if err := yaml.Unmarshal([]byte(quoted), &got); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("read %v (%v), want %v from\n%s\nquoted as\n%s", got, err, want, header, quoted)
		}
		text := "---\n" + string(header) + "---\n"
		if document, err := Parse(text); err != nil || header[0] != '{' && document.String() != text {
			t.Fatalf("%s\nbecame (%v)\n%s", text, err, document.String())
		}
	})
}
