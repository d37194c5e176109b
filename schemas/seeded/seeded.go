// Package seeded runs property tests the same way every time.
package seeded

import (
	"flag"
	"strconv"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// chosen holds the flags that were given on the command line, which win: -rapid.seed=0 explores.
var chosen = sync.OnceValue(func() map[string]bool {
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	return given
})

// Check tries a property on so many inputs, from a fixed seed. It must not run in parallel with another.
func Check(t *testing.T, inputs int, property func(*rapid.T)) {
	t.Helper()
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": strconv.Itoa(inputs), "rapid.nofailfile": "true", "rapid.shrinktime": "5s"} {
		if !chosen()[name] {
			if err := flag.Set(name, value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}
