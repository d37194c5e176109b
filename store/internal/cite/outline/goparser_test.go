package outline_test

import (
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/store/internal/cite/outline"
)

var goSources = flag.String("sources", "../..", "compare with go/parser on the Go files under this `folder`")

func TestGoDeclarationsEndWhereTheParserSays(t *testing.T) {
	compared := 0
	err := filepath.WalkDir(*goSources, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.Contains(path, "testdata") {
			return err
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		positions := token.NewFileSet()
		file, err := parser.ParseFile(positions, path, data, parser.SkipObjectResolution)
		if err != nil {
			return err
		}
		source := outline.Of(path, strings.Split(string(data), "\n"))
		for name, node := range declared(file) {
			want := outline.Span{Start: positions.PositionFor(node.Pos(), false).Line - 1, End: positions.PositionFor(node.End(), false).Line}
			found := source.Find(name)
			compared++
			if !slices.ContainsFunc(found, func(d outline.Declaration) bool { return slices.Contains(d.Spans, want) }) {
				t.Errorf("%s#%s: got %v, want %v", path, name, found, want)
			}
		}
		return nil
	})
	if err != nil || compared == 0 {
		t.Fatalf("compared %d: %v", compared, err)
	}
	t.Logf("compared %d", compared)
}

func declared(file *ast.File) map[string]ast.Node {
	nodes := map[string]ast.Node{}
	ast.Inspect(file, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.FuncDecl:
			nodes[node.Name.Name] = node
		case *ast.TypeSpec:
			nodes[node.Name.Name] = node
		case *ast.ValueSpec:
			for _, name := range node.Names {
				nodes[name.Name] = node
			}
		default:
			return true
		}
		return false
	})
	delete(nodes, "_")
	return nodes
}
