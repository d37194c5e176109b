package glob

import (
	"path"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

func TestMeets(t *testing.T) {
	for _, c := range []struct {
		a, b string
		want bool
	}{
		{"billing", "billing/a.go", true},
		{"billing", "billing-ui/a.go", false},
		{"billing/**", "api/a.go", false},
		{"**/*.go", "billing", true},
		{"**/*.go", "README.md", false},
		{"**/*.go", "web/**/*.ts", false},
		{"src/*.go", "src/deep/a.go", false},
		{"src/*", "src/deep/a.go", true},
		{"src/*.Tests", "src/Acme.Tests/T.cs", true},
		{"{{app.name}}/*.{py,pyi}", "{{app.name}}/a.py", true},
		{"docs/**/*.{md,mdx}", "docs/a/b.mdx", true},
		{"app/[id]/page.tsx", "app/[id]/page.tsx", true},
		{"app/[id]", "app/[id]/page.tsx", true},
		{"lib/v1.2", "lib/v1.2/a.go", true},
		{"**/migrations", "db/migrations/1.sql", true},
		{"**/v1.2", "lib/v1.2/a.go", true},
		{".github", ".github/ci.yml", true},
	} {
		if Meets(c.a, c.b) != c.want || Meets(c.b, c.a) != c.want {
			t.Errorf("Meets(%q, %q) should be %v both ways", c.a, c.b, c.want)
		}
	}
}

func joined(most int, parts ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(parts), 1, most), func(parts []string) string { return strings.Join(parts, "/") })
}

var anyPattern = joined(4, "a", "b", "*", "**", "a*", "?", "[ab]", "*.go", "a.*", "a.go", "{a,ab}", "*.{go,ts}", "{a/b,a.go}", "{b,{a,b}/*}")

// names is the meaning of a pattern, by another implementation: it matches the file or a folder above it.
func names(pattern, file string) bool {
	for strings.HasSuffix(pattern, "/**") {
		pattern = strings.TrimSuffix(pattern, "/**")
	}
	for ; file != "."; file = path.Dir(file) {
		if doublestar.MatchUnvalidated(pattern, file) {
			return true
		}
	}
	return false
}

func TestMatchingAgreesWithDoublestar(t *testing.T) {
	seeded.Check(t, 10000, func(t *rapid.T) {
		pattern := anyPattern.Draw(t, "pattern")
		file := joined(4, "a", "b", "ab", "a.go", "b.ts", ".x").Draw(t, "file")
		parts := strings.Split(file, "/")
		at := Start(&Pattern{Text: pattern})
		for _, folder := range parts[:len(parts)-1] {
			at = at.Enter(folder)
		}
		want := names(pattern, file)
		if matched, walked := Match(pattern, file), at.Selects(path.Base(file)); matched != want || walked != want {
			t.Fatalf("matched %t and walked %t, want %t", matched, walked, want)
		}
	})
}

func TestComparingPatternsAgreesWithTheFilesThatTheyName(t *testing.T) {
	seeded.Check(t, 20000, func(t *rapid.T) {
		a := anyPattern.Draw(t, "a")
		b := anyPattern.Draw(t, "b")
		file := joined(3, "a", "b", "ab", "a.go").Draw(t, "folder") + "/" + joined(1, "a", "a.go", "b.ts").Draw(t, "name")
		if !names(a, file) {
			return
		}
		dotted := func() (folders []string) {
			for folder := path.Dir(file); folder != "."; folder = path.Dir(folder) {
				if path.Ext(folder) != "" {
					folders = append(folders, folder)
				}
			}
			return folders
		}
		if names(b, file) && !(Place{Path: a, DottedFolders: dotted}).In(b) {
			t.Fatalf("both name %s, and they do not meet", file)
		}
		if !(Place{Path: path.Dir(file), Kind: Folder}).In(a) {
			t.Fatalf("it names %s, and misses its folder", file)
		}
		if Within(a, []string{b}) && !names(b, file) {
			t.Fatalf("the first is within the second, which misses its %s", file)
		}
	})
}

func TestWithin(t *testing.T) {
	for inner, outer := range map[string]string{
		"src/api": "src/*", "src/**": "src", "src/**/*.go": "**/*.go", "a/*_test.go": "a/*.go", "*.{ts,tsx}": "*.ts,*.tsx", "src/Acme.Tests/T.cs": "src/*.Tests",
	} {
		if !Within(inner, strings.Split(outer, ",")) {
			t.Errorf("%s should be within %s", inner, outer)
		}
	}
}

func TestBracesHaveOneLimit(t *testing.T) {
	for count, past := range map[int]bool{10: false, 11: true, 800: true} {
		if excess := Excess(strings.Repeat("{a,b}", count)); (excess != "") != past {
			t.Errorf("%d pairs of braces gave %q", count, excess)
		}
	}
}
