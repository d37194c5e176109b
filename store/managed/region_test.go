package managed

import (
	"strings"
	"testing"
)

func TestRegionClosesEachCodeSpan(t *testing.T) {
	for line := range strings.Lines(Region().Body) {
		if strings.Count(line, "`")%2 != 0 {
			t.Errorf("a backtick has no partner in %q", line)
		}
	}
}
