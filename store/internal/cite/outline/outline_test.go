package outline_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
	"github.com/cairn/cairn/store/internal/cite/outline"
)

func samples(t *testing.T) []txtar.File {
	archive, err := txtar.ParseFile("testdata/declarations.txtar")
	if err != nil {
		t.Fatal(err)
	}
	return archive.Files
}

func linesOf(file txtar.File) []string {
	return strings.Split(strings.TrimSuffix(string(file.Data), "\n"), "\n")
}

func TestDeclarationsCoverTheirLines(t *testing.T) {
	for files := samples(t); len(files) > 0; files = files[2:] {
		source := outline.Of(files[0].Name, linesOf(files[0]))
		for _, expectation := range linesOf(files[1]) {
			name, want, _ := strings.Cut(expectation, " ")
			var got []string
			for _, declaration := range source.Find(name) {
				var spans []string
				for _, span := range declaration.Spans {
					spans = append(spans, fmt.Sprintf("%d-%d", span.Start+1, span.End))
				}
				got = append(got, strings.Join(spans, " "))
			}
			if strings.Join(got, " | ") != want {
				t.Errorf("%s#%s: got %q, want %q", files[0].Name, name, got, want)
			}
		}
	}
}

func TestBrokenCodeGivesSpansInsideTheFile(t *testing.T) {
	var paths, pieces, names []string
	for files := samples(t); len(files) > 0; files = files[2:] {
		paths = append(paths, files[0].Name)
		pieces = append(pieces, linesOf(files[0])...)
		for _, expectation := range linesOf(files[1]) {
			names = append(names, strings.Fields(expectation)[0])
		}
	}
	words := rapid.SliceOfN(rapid.SampledFrom(strings.Fields(strings.Join(pieces, " "))), 0, 8)
	shuffled := rapid.Map(words, func(words []string) string { return strings.Join(words, " ") })
	seeded.Check(t, 500, func(t *rapid.T) {
		lines := rapid.SliceOfN(rapid.OneOf(rapid.SampledFrom(pieces), rapid.String(), shuffled), 0, 40).Draw(t, "lines")
		source := outline.Of(rapid.SampledFrom(paths).Draw(t, "path"), lines)
		for _, name := range names {
			for _, declaration := range source.Find(name) {
				for _, span := range declaration.Spans {
					if span.Start < 0 || span.Start >= span.End || span.End > len(lines) {
						t.Fatalf("%s is at %v of %d lines", name, span, len(lines))
					}
				}
			}
		}
	})
}
