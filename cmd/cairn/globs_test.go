package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// TestAGlobMeansTheSameEverywhere gives generated globs to a rule's paths, a note's paths, which the index
// looks up by its keys, and a cached value's inputs. All three must take the files that git's own matcher takes.
func TestAGlobMeansTheSameEverywhere(t *testing.T) {
	t.Parallel()
	files := []string{"top.go", "Makefile", "src/a.go", "src/deep/b.ts", "src/Acme.Tests/T.cs", "lib/v1.2/a.go", "lib/src/Makefile"}
	parts := []string{"src", "lib", "deep", "*", "**", "*.go", "*.Tests", "Acme.*", "v?.?", "[ls]*", "Makefile"}
	repo := cairntest.NewRepo(t)
	for _, file := range files {
		repo.Write(file, "first\n")
	}
	repo.Commit("Add the files")

	random := rand.New(rand.NewPCG(5, 6))
	named := map[string][]string{} // a pattern's files
	for len(named) < 40 {
		var chosen []string
		for range 1 + random.IntN(3) {
			chosen = append(chosen, parts[random.IntN(len(parts))])
		}
		// Git wants something after a final **, where Cairn also takes the file itself.
		if pattern := strings.Join(chosen, "/"); !strings.HasSuffix(pattern, "/**") {
			if found := strings.Fields(repo.Git("ls-files", "--", ":(glob)"+pattern, ":(glob)"+pattern+"/**")); len(found) > 0 {
				named[pattern] = found
			}
		}
	}
	for pattern := range named {
		record := fmt.Sprintf("---\npaths: [%q]\n---\n%s\n", pattern, pattern)
		id := schemas.ShortDigest(8, pattern)
		repo.Write(schemas.KindRule.Path(id), record)
		repo.Write(schemas.KindNote.Path(id), record)
	}
	repo.Cairn("approve", "--all", "--yes")

	client := repo.Serve()
	for _, file := range files {
		brief := cairntest.Tool[schemas.BriefResult](client, "brief", schemas.BriefInput{Paths: []string{file}, MaxChars: 100_000})
		for pattern := range named {
			lookup := schemas.CacheLookupInput{Key: pattern, Inputs: []string{pattern}, Force: true}
			lookup.Ticket = cairntest.Tool[schemas.CacheLookupResult](client, "cache-lookup", lookup).Ticket
			lookup.Value = json.RawMessage("{}")
			cairntest.Tool[schemas.CacheLookupResult](client, "cache-lookup", lookup)
		}
		repo.Write(file, "second\n")
		for pattern, want := range named {
			has := func(entry schemas.Entry) bool { return entry.Text == pattern }
			lookup := cairntest.Tool[schemas.CacheLookupResult](client, "cache-lookup", schemas.CacheLookupInput{Key: pattern, Inputs: []string{pattern}})
			for where, got := range map[string]bool{
				"a rule's paths": slices.ContainsFunc(brief.Rules, has),
				"a note's paths": slices.ContainsFunc(brief.Knowledge, has),
				"inputs":         lookup.Status == schemas.CacheMiss,
			} {
				if got != slices.Contains(want, file) {
					t.Errorf("%s in %s: %t for %s", pattern, where, got, file)
				}
			}
		}
	}
}
