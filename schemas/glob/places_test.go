package glob

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

func TestArrangedFilesAnswerAsEachFileDoes(t *testing.T) {
	seeded.Check(t, 5000, func(t *rapid.T) {
		pattern := anyPattern.Draw(t, "pattern")
		files := rapid.SliceOfN(joined(4, "a", "b", "ab", "a.go", "b.ts", ".x", "zz"), 1, 4).Draw(t, "files")
		for i := range fewPlaces {
			files = append(files, fmt.Sprint("filler-", i))
		}
		var places []Place
		for _, file := range files {
			places = append(places, Place{Path: file, Kind: File})
		}
		want := slices.ContainsFunc(files, func(file string) bool { return names(pattern, file) })
		if got := Arrange(places).AnyIn(pattern); got != want {
			t.Fatalf("got %t, want %t", got, want)
		}
	})
}

func TestArrangedPlacesKeepFoldersAndSpeltNames(t *testing.T) {
	places := []Place{{Path: "app/[id]", Kind: File}, {Path: "docs", Kind: Folder}, {Path: "app/{a,b}.js", Kind: File}}
	for i := range fewPlaces {
		places = append(places, Place{Path: fmt.Sprint("out/", i, ".o"), Kind: File})
	}
	for pattern, want := range map[string]bool{"app/[id]": true, "app/{a,b}.js": true, "docs/**/*.md": true, "out/7.o": true, "out/*.c": false} {
		if got := Arrange(places).AnyIn(pattern); got != want {
			t.Errorf("%s: got %t, want %t", pattern, got, want)
		}
	}
}
