package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/seeded"
	"github.com/cairn/cairn/store"
)

// citedProject gives a project, and a function that saves lines as one of its files.
func citedProject(t testing.TB) (*store.Project, func(name string, lines []string)) {
	project, err := store.Open(t.TempDir(), neutral{})
	if err != nil {
		t.Fatal(err)
	}
	return project, func(name string, lines []string) {
		if err := os.WriteFile(filepath.Join(project.Root, name), []byte(strings.Join(lines, "\n")+"\n"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
}

func TestARangeIsFreshOnlyWhereItsTextStands(t *testing.T) {
	project, save := citedProject(t)
	someLines := func(most int) *rapid.Generator[[]string] {
		return rapid.SliceOfN(rapid.SampledFrom([]string{"a()", "b()", "c()", "}", "return"}), 1, most)
	}
	seeded.Check(t, 100, func(t *rapid.T) {
		lines := someLines(30).Draw(t, "lines")
		start := rapid.IntRange(0, len(lines)-1).Draw(t, "start")
		end := rapid.IntRange(start+1, len(lines)).Draw(t, "end")
		text := lines[start:end]
		save("a.go", lines)
		pinned, err := project.Snapshot().Cites.Pin(fmt.Sprintf("a.go:%d-%d", start+1, end))
		if err != nil {
			t.Fatal(err)
		}

		moved := slices.Concat(someLines(5).Draw(t, "above"), lines, someLines(5).Draw(t, "below"))
		for i := range moved {
			moved[i] = rapid.SampledFrom([]string{"", "\t", "    "}).Draw(t, "indent") + moved[i] + "\r"
		}
		save("a.go", moved)
		if state := project.Snapshot().Cites.Locate(pinned); !state.Fresh {
			t.Fatalf("moved and indented: %+v", state)
		}

		edited := slices.Clone(lines)
		edited[rapid.IntRange(0, len(lines)-1).Draw(t, "edit")] = "changed()"
		save("a.go", edited)
		state := project.Snapshot().Cites.Locate(pinned)
		if untouched := slices.Equal(edited[start:end], text); state.Fresh && (!untouched || state.Now != "") {
			t.Fatalf("%+v in %q", state, edited)
		}
	})
}

func BenchmarkLocateTen(b *testing.B) {
	project, save := citedProject(b)
	var cites []schemas.Cite
	for file := range 10 {
		var lines []string
		for i := range 300 {
			lines = append(lines, fmt.Sprintf("func f%d() int {", i), fmt.Sprintf("\treturn %d", i*file), "}")
		}
		name := fmt.Sprintf("f%d.go", file)
		save(name, lines)
		pinned, err := project.Snapshot().Cites.Pin(name + []string{":400-420", "#f150"}[file%2])
		if err != nil {
			b.Fatal(err)
		}
		cites = append(cites, pinned)
	}
	time.Sleep(2100 * time.Millisecond) // A younger file is checked by its content.
	for name, open := range map[string]func() *store.Project{
		"warm": func() *store.Project { return project },
		"cold": func() *store.Project { return &store.Project{Root: project.Root} },
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				s := open().Snapshot()
				for _, c := range cites {
					if !s.Cites.Locate(c).Fresh {
						b.Fatal(c)
					}
				}
			}
		})
	}
}

// neutral stands in for policy, which has no say in where a cite is.
type neutral struct{}

func (neutral) Replaces(_, _ schemas.Card) bool { return false }

func (neutral) Unapproved(item *schemas.Item, _ schemas.LastWrite, _ string) *schemas.Item {
	return item
}
