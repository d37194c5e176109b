package glob

import "testing"

func TestOtherDialectsAreTranslatedOrRefused(t *testing.T) {
	for _, c := range []struct{ pattern, matches, misses string }{
		{"lib/*.@(c|h)", "lib/a.h", "lib/a.o"},
		{"**/*.+(yml|yaml)", "ci/a.yaml", "ci/a.ym"},
		{"*.?(m|c)js", "a.js", "a.tjs"},
		{"@(a|b?(c))/x", "bc/x", "ac/x"},
		{"(api|web)/**", "web/a", "db/a"},
		{"v{08..11}/a", "v09/a", "v9/a"},
		{"app/(shop)/@modal/*", "app/(shop)/@modal/a", "app/shop/@modal/a"},
	} {
		pattern := Translate(c.pattern)
		if Foreign(c.pattern) != "" || !Match(pattern, c.matches) || Match(pattern, c.misses) {
			t.Errorf("%s became %s", c.pattern, pattern)
		}
	}
	for _, pattern := range []string{"!(a).go", "a/*(b|c)", "+([0-9]).sql", "[[:digit:]]*", "{a..f}/x", "a.go|b.go", "@(a"} {
		if Foreign(pattern) == "" {
			t.Errorf("%s is kept as a literal", pattern)
		}
	}
}
