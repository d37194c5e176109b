package record

import (
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/seeded"
)

// awkwardText is made of the pieces that mean something to YAML, Markdown or git.
var awkwardText = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{"---", "...", "\n", "\n", "\r\n", "\r", " ", "\t", "=======", "<<<<<<< HEAD", ">>>>>>> b", "```", "# ", " #", ": ", ":",
		"- ", "*", "&a", "*a", " &a ", "[", "]", "{", "}", ",", `"`, "'", `\`, "null", "~", "true", "1e3", "paths: x", "word", "\x00", "\uFEFF", "\u2028", "\u0085", "é", "😀", "\xff", `["a"]`, "|", "?", "%", "@"})
	return strings.Join(rapid.SliceOfN(rapid.OneOf(pieces, pieces, rapid.StringN(0, 3, -1)), 0, 8).Draw(t, "pieces"), "")
})

var cleanPaths = rapid.SliceOfN(rapid.SampledFrom([]string{"a", "**/*.go", "src/{a,b}/**", "app/[id]/x.tsx", "{a,b}", "a b/c, d", "null", "1.0", "é/#x", "."}), 0, 30)

func TestAnyNoteSurvivesBeingWrittenAndRewritten(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		var previous []byte
		for range 2 {
			note := &schemas.Note{
				Kind: schemas.KindDeadend, ID: "n", Text: awkwardText.Draw(t, "text"), Attempt: awkwardText.Filter(func(s string) bool { return s != "" }).Draw(t, "attempt"),
				Error: awkwardText.Draw(t, "error"), Paths: cleanPaths.Draw(t, "paths"),
				Cites:    []schemas.Cite{{Ref: "a.go#" + awkwardText.Draw(t, "symbol"), Digest: "1234e5", Lines: 3}},
				Approval: &schemas.Approval{By: awkwardText.Draw(t, "by"), Digest: "007"},
			}
			data, err := EncodeNote(note, previous)
			if err != nil {
				t.Fatal(err)
			}
			read, problem := ParseNote(note.Kind, "n", data)
			if problem != nil || schemas.Digest(read) != schemas.Digest(note) {
				t.Fatalf("read %+v (%v) from\n%s", read, problem, data)
			}
			var standard struct{ Attempt string }
			header, _, _ := strings.Cut(string(data[4:]), "\n---\n")
			if err := yaml.Unmarshal([]byte(header+"\n"), &standard); err != nil || standard.Attempt != read.Attempt {
				t.Fatalf("another YAML reader gets %q (%v) from\n%s", standard.Attempt, err, data)
			}
			previous = data
		}
	})
}

func TestAnyCheckKeepsItsDigest(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		env := rapid.MapOfN(awkwardText.Filter(func(s string) bool { return s == strings.ToValidUTF8(s, "") }), awkwardText, 0, 3)
		item := &schemas.Item{ID: "c", Kind: schemas.ItemCheck, Text: awkwardText.Draw(t, "text"), Subject: awkwardText.Draw(t, "subject"), Paths: cleanPaths.Draw(t, "paths"),
			Check: schemas.Check{
				Run: append([]string{"go"}, rapid.SliceOfN(awkwardText, 0, 5).Draw(t, "args")...), Env: env.Draw(t, "env"), Required: new(false),
				Targets: []schemas.Target{{Name: "t", Env: env.Draw(t, "target env"), Args: rapid.SliceOfN(awkwardText, 0, 3).Draw(t, "target args")}},
			}}
		item.Derive()
		data, err := EncodeItem(item, nil)
		if err != nil {
			t.Fatal(err)
		}
		if read, broken := ParseItem("c", data); broken != nil || read.Digest != item.Digest {
			t.Fatalf("read %+v (%v) from\n%s", read, broken, data)
		}
	})
}

func TestAnyTaskKeepsItsDigest(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		task := &schemas.Task{ID: "t", Title: "t" + awkwardText.Draw(t, "title"), Pending: rapid.SliceOfN(awkwardText, 0, 4).Draw(t, "pending"), Files: cleanPaths.Draw(t, "files"),
			Decisions: []schemas.Decision{{DecisionInput: schemas.DecisionInput{ID: "d"}, Answers: []schemas.Answer{{Value: awkwardText.Draw(t, "answer")}}}},
			Seen:      map[string]string{"a": "", "A": "1"}}
		data, err := EncodeTask(task)
		if err != nil {
			t.Fatal(err)
		}
		if read, problem := ParseTask("t", data); problem != nil || read.RecordDigest() != task.RecordDigest() {
			t.Fatalf("read %+v (%v) from\n%s", read, problem, data)
		}
	})
}

func TestAnyFrontMatterThatIsReadCanBeApproved(t *testing.T) {
	key := rapid.SampledFrom([]string{"paths: ", "subject: ", "own: ", "sources: ", "text: ", "approval: ", "  - ", "  ", "- ", "", `"own": `})
	piece := rapid.SampledFrom([]string{"a", "a", " ", ",", "[", "]", "{", "}", "'", `"`, "|", ">", "|+", "&x ", "*x", " #", ": ", "./", "/", `\`, "?", "!", "~", "\t", "\u2028", "\u00a0"})
	seeded.Check(t, 2000, func(t *rapid.T) {
		var lines []string
		for range rapid.IntRange(1, 4).Draw(t, "lines") {
			lines = append(lines, key.Draw(t, "key")+strings.Join(rapid.SliceOfN(piece, 0, 4).Draw(t, "value"), ""))
		}
		if err := survivesApproval(withKeys(strings.Join(lines, "\n"))); err != nil {
			t.Fatal(err)
		}
	})
}
