package scope

import (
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
		{"src/*", "src/deep/a.go", false},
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

var (
	anyFile = rapid.Custom(func(t *rapid.T) string {
		folders := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ab"}), 0, 3).Draw(t, "folders")
		return strings.Join(append(folders, rapid.SampledFrom([]string{"a.go", "b.go", "a.ts"}).Draw(t, "name")), "/")
	})
	anyPattern = rapid.Custom(func(t *rapid.T) string {
		folders := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "*", "**", "a*", "{a,ab}"}), 0, 3).Draw(t, "folders")
		return strings.Join(append(folders, rapid.SampledFrom([]string{"a", "**", "*", "*.go", "a.*", "a.go", "*.{go,ts}"}).Draw(t, "name")), "/")
	})
)

// names is the plain meaning of a pattern: it matches the file, or it is a folder above it.
func names(pattern, file string) bool {
	return doublestar.MatchUnvalidated(pattern, file) || strings.HasSuffix("/"+pattern, "/a") && doublestar.MatchUnvalidated(pattern+"/**", file)
}

func TestScopesAgreeWithTheFilesThatTheyName(t *testing.T) {
	seeded.Check(t, 5000, func(t *rapid.T) {
		a, b, file := anyPattern.Draw(t, "a"), anyPattern.Draw(t, "b"), anyFile.Draw(t, "file")
		if names(a, file) && !Meets(a, file) {
			t.Fatalf("%s names %s, and does not meet it", a, file)
		}
		if names(a, file) && names(b, file) && !Meets(a, b) {
			t.Fatalf("%s and %s both name %s, and do not meet", a, b, file)
		}
		if Within([]string{a}, []string{b}) && names(a, file) && !Meets(b, file) {
			t.Fatalf("%s is within %s, which misses its %s", a, b, file)
		}
	})
}
