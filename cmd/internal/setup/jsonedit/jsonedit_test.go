package jsonedit

import (
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

var (
	server = Slot{In: []string{"servers"}, Key: "cairn"}
	stop   = Slot{In: []string{"hooks", "Stop"}, Match: func(v string) bool { return strings.Contains(v, "cairn hook") }}
	rule   = Slot{In: []string{"ask"}, Match: func(v string) bool { return v == `"cairn"` }}

	additions = []struct {
		slot  Slot
		value string
	}{
		{server, "{\n\t\"args\": [\"serve\"]\n}"},
		{stop, "{\n\t\"command\": \"cairn hook\"\n}"},
		{rule, `"cairn"`},
	}
)

// config draws a document with the spacing, comments and commas that people leave in one.
func config(t *rapid.T) string {
	gap := func() string {
		return rapid.SampledFrom([]string{"", "", " ", "\n", "\n  ", "\n\t", "\n\n    ", " \n ", " // a, b ] \n  ", "/* } */", "\n// c\n/* d */ "}).Draw(t, "gap")
	}
	wrap := func(open, shut string, items ...string) string {
		var kept []string
		for _, item := range items {
			if rapid.Bool().Draw(t, "keep") {
				kept = append(kept, gap()+item+gap())
			}
		}
		body := strings.Join(kept, ",")
		if body != "" && rapid.Bool().Draw(t, "trailing comma") {
			body += ","
		}
		return open + body + gap() + shut
	}
	text := gap()
	if rapid.IntRange(0, 9).Draw(t, "blank") > 0 {
		text += wrap("{", "}",
			`"servers":`+gap()+wrap("{", "}", `"a": {"url": "http://a"}`, `"b": 1`),
			`"hooks": `+wrap("{", "}", `"Stop": `+wrap("[", "]", `{"command": "x"}`), `"Start": []`),
			`"ask": `+wrap("[", "]", `"x"`, `"y"`),
			`"z": null`) + gap()
	}
	if rapid.Bool().Draw(t, "crlf") {
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func TestRemoveUndoesPutInAnyOrder(t *testing.T) {
	seeded.Check(t, 500, func(t *rapid.T) {
		original := config(t)
		text := original
		layout := Layout{}
		var err error
		for _, add := range rapid.Permutation(additions).Draw(t, "put") {
			if text, err = Put(text, add.slot, add.value, &layout); err != nil {
				t.Fatal(err)
			}
		}
		installed := text
		if strings.Contains(original, "\r\n") && strings.Count(text, "\n") != strings.Count(text, "\r\n") {
			t.Fatalf("mixed line ends in %q", text)
		}
		for _, add := range rapid.Permutation(additions).Draw(t, "remove") {
			if got, err := Get(text, add.slot); err != nil || Digest(got) != Digest(add.value) {
				t.Fatalf("got %q, %v from %q", got, err, text)
			}
			if text, err = Remove(text, add.slot, &layout); err != nil {
				t.Fatal(err)
			}
		}
		if text != original || len(layout.Added)+len(layout.Unfolded) > 0 {
			t.Fatalf("was %q\nthen %q\nnow %q, with %v", original, installed, text, layout)
		}
	})
}

func TestRemoveKeepsWhatPeopleAddedSince(t *testing.T) {
	for i, c := range []struct{ edited, want string }{
		{"{\n  \"ask\": [\n    \"cairn\",\n    \"mine\"\n  ]\n}", "{\n  \"ask\": [\n    \"mine\"\n  ]\n}"},
		{`{"ask": ["cairn", "mine"]}`, `{"ask": ["mine"]}`},
		{`{"ask": ["a", "cairn", "b"]}`, `{"ask": ["a", "b"]}`},
		{"{\"ask\": [\"a\", // mine\n \"cairn\"]}", "{\"ask\": [\"a\" // mine\n]}"},
		{"{\"ask\": [\n  // mine\n  \"cairn\"\n]}", "{\"ask\": [\n  // mine\n]}"},
	} {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			var layout Layout
			layout.Assume(rule)
			if got, err := Remove(c.edited, rule, &layout); err != nil || got != c.want {
				t.Errorf("got %q, %v; want %q", got, err, c.want)
			}
		})
	}
}

func TestPutFollowsTheStyleAroundIt(t *testing.T) {
	got, err := Put("{\n\t\"servers\": {\n\t\t\"a\": 1, // one\n\t}\n}\n", server, additions[0].value, &Layout{})
	want := "{\n\t\"servers\": {\n\t\t\"a\": 1, // one\n\t\t\"cairn\": {\n\t\t\t\"args\": [\"serve\"]\n\t\t},\n\t}\n}\n"
	if err != nil || got != want {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestPutNamesWhatIsWrong(t *testing.T) {
	for text, want := range map[string]string{
		"{\n\"servers\": ":  "not valid JSON: line 2",
		`{"servers": null}`: "the value at /servers is not an object",
		`[]`:                "the value at / is not an object",
	} {
		if _, err := Put(text, server, "1", &Layout{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
