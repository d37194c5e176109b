package rulefile

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

func parse(t interface{ Fatal(...any) }, text string) *Document {
	doc, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return doc
}

func TestGlobsReadTheSameHoweverWritten(t *testing.T) {
	want := []string{"**/*.{ts,tsx}", "api/**"}
	for _, head := range []string{
		"---\nglobs: **/*.{ts,tsx},api/**\n---",
		"---\nglobs: **/*.{ts,tsx} ,  api/**\ndescription: when: always\n---",
		"---\nglobs: [\"**/*.{ts,tsx}\", \"api/**\"]\n---",
		"---\nglobs: \"**/*.{ts,tsx}\", \"api/**\"\n---",
		"---\napplyTo: '**/*.{ts,tsx},api/**'\n---",
		"---\npaths:\n  - \"**/*.{ts,tsx}\"\n  - api/**\n---",
		"---\npaths:\n  - **/*.{ts,tsx}\n  - api/**\n---",
		"applyTo: **/*.{ts,tsx}, api/**\nname: Web\n---",
	} {
		doc := parse(t, head+"\nUse tabs.\n")
		sections := doc.Sections()
		if !slices.Equal(doc.Globs, want) || len(sections) != 1 || sections[0].Text != "Use tabs." || sections[0].First != strings.Count(head, "\n")+2 {
			t.Errorf("%q gave %q and %+v", head, doc.Globs, sections)
		}
	}
}

func TestImportsAreFoundOutsideCode(t *testing.T) {
	doc := parse(t, "See @a.md, @b/c.md#top and (@my\\ notes.md).\nMail dev@example.com, not `@span.md`.\n```\n@fenced.md\n```\n@last.md\n")
	if got, want := doc.Imports, []string{"a.md", "b/c.md", "my notes.md", "last.md"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// markdown draws a file in which every line of text is distinct.
func markdown(t *rapid.T) string {
	var rows []string
	text := func() string {
		return fmt.Sprintf("line%d %s", len(rows), strings.Repeat("词 ", rapid.IntRange(1, 150).Draw(t, "length"))) + "."
	}
	for range rapid.IntRange(1, 60).Draw(t, "blocks") {
		switch rapid.IntRange(0, 4).Draw(t, "block") {
		case 0:
			rows = append(rows, strings.Repeat("#", rapid.IntRange(1, 4).Draw(t, "level"))+fmt.Sprintf(" Title%d", len(rows)))
		case 1:
			rows = append(rows, "````sh", fmt.Sprintf("# comment%d", len(rows)), "```", "")
			rows = append(rows, text(), "````")
		case 2:
			rows = append(rows, "- "+text())
		default:
			rows = append(rows, "", text())
		}
	}
	return strings.Join(rows, "\n") + "\n"
}

func TestSectionsKeepEveryLineOnceAndNoFenceIsSplit(t *testing.T) {
	seeded.Check(t, 200, func(t *rapid.T) {
		text := markdown(t)
		rows := strings.Split(text, "\n")
		seen := map[string]int{}
		last := 0
		for _, section := range parse(t, text).Sections() {
			if section.First <= last || section.Text != strings.Join(rows[section.First-1:section.Last], "\n") {
				t.Fatalf("lines %d-%d are not the text %q", section.First, section.Last, section.Text)
			}
			if strings.Count(section.Text, "````sh")*2 != strings.Count(section.Text, "````") {
				t.Fatalf("a code block is split: %q", section.Text)
			}
			if size := utf8.RuneCountInString(section.Text) - strings.Count(section.Text, "\n\n"); size > MaxChars {
				t.Fatalf("a section has %d characters", size)
			}
			last = section.Last
			for row := range strings.SplitSeq(section.Text, "\n") {
				seen[row]++
			}
			for _, title := range section.Above {
				seen[title]++
			}
		}
		for _, row := range rows {
			if strings.Contains(row, "Title") && seen[row]+seen[strings.TrimLeft(row, "# ")] == 0 || strings.Contains(row, "line") && seen[row] != 1 {
				t.Fatalf("%q is in %d sections", row, seen[row])
			}
		}
	})
}
