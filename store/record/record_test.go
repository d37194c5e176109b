package record

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/cairn/cairn/schemas"
)

func mustItem(t testing.TB, text string) *schemas.Item {
	t.Helper()
	item, broken := ParseItem("rule", []byte(text))
	if broken != nil {
		t.Fatalf("%v\n%s", &broken.Problem, text)
	}
	return item
}

func withKeys(keys string) string { return "---\n" + keys + "\n---\nUse cents.\n" }

func TestPathsAsPeopleTypeThem(t *testing.T) {
	want := []string{"**/*.go", "src/{a,b}/**", "docs"}
	for _, keys := range []string{
		`paths: ["**/*.go", 'src/{a,b}/**', docs]`,
		`paths: [**/*.go, src/{a,b}/**, docs,] # why`,
		`Paths: **/*.go, src/{a,b}/**, ./docs/`,
		`paths:**/*.go,src\{a, b}\**,docs`,
		`paths: "**/*.go", "src/{a,b}/**", "docs"`,
		"paths:\n- **/*.go\n# why\n\n- src/{a,b}/**\n- docs",
		"paths:\n\t- **/*.go\n\t- src/{a,b}/**\n\t-\n\t- docs",
		"paths: [\n  **/*.go, # why\n  src/{a,b}/**,\ndocs\n]\nsubject:",
		"paths: |\n  **/*.go\n  src/{a,b}/**\n  docs",
		"x-go: &go '**/*.go'\npaths: [*go, 'src/{a,b}/**', docs]",
		"  kind: policy\n  paths: ['**/*.go', 'src/{a,b}/**', docs]",
		`{"paths": ["**/*.go", "src/{a,b}/**", "docs"]}`,
	} {
		if got := mustItem(t, withKeys(keys)).Paths; !slices.Equal(got, want) {
			t.Errorf("%s\ngave %q", keys, got)
		}
	}
	for _, glob := range []string{"*.go", "{a,b}/*.go", "{a,b}", "[id]/page.tsx", "@scope/pkg"} {
		for _, keys := range []string{"paths: " + glob, "paths: [" + glob + "]", "paths:\n  - " + glob} {
			if got := mustItem(t, withKeys(keys)).Paths; !slices.Equal(got, []string{glob}) {
				t.Errorf("%s\ngave %q", keys, got)
			}
		}
	}
}

func TestARunWrittenAsOneText(t *testing.T) {
	for run, want := range map[string][]string{
		`go test ./...`:                  {"go", "test", "./..."},
		`go test -run 'A|B' "-tags=a b"`: {"go", "test", "-run", "A|B", "-tags=a b"},
		`[echo, null, "", 1.10, yes]`:    {"echo", "null", "", "1.10", "yes"},
	} {
		if got := mustItem(t, withKeys("kind: check\nrun: "+run)).Run; !slices.Equal(got, want) {
			t.Errorf("%s gave %q", run, got)
		}
	}
}

func TestBrokenItemsNameTheCauseAndKeepWhatScopeTheyCan(t *testing.T) {
	conflict := "<<<<<<< HEAD\npaths: a\n=======\npaths: b\n>>>>>>> other"
	for _, c := range []struct{ text, says, scope string }{
		{withKeys("path: billing"), `"path" is unknown, and looks meant as "paths"`, ""},
		{withKeys("globs: billing"), `looks meant as "paths"`, ""},
		{withKeys("pahts: billing"), `looks meant as "paths"`, ""},
		{withKeys("paths: a\nPaths: b"), "twice", ""},
		{withKeys("paths: ../other"), "outside the project", ""},
		{withKeys(`paths: C:\src`), "absolute", ""},
		{withKeys(`paths: "src\billing"`), "backslash", ""},
		{withKeys("paths: src/{a"), "not a valid glob", ""},
		{withKeys("paths: [a, '!a/b']"), "negation", ""},
		{withKeys("kind: fact\npaths: [a, b"), "line 3", ""},
		{withKeys(conflict), "line 2 is a merge conflict marker", ""},
		{"---\npaths: a\nUse cents.\n", "no closing line", ""},
		{"# Money\n---\npaths: a\n---\nUse cents.\n", "line 3 sets paths outside front matter", ""},
		{"+++\npaths = ['a']\n+++\n", "TOML", ""},
		{withKeys(strings.Repeat("own: 1\n", 5000)), "past the limit of 256", ""},
		{"caf\xe9", "save it as UTF-8", ""},
		{withKeys("paths: a\nkind: rule"), "policy, fact, reference, check", "a"},
		{withKeys("paths: a\nsubject: 'open"), "not valid YAML", "a"},
		{withKeys("paths: a\nkind: x\napproval: {digest: d, paths: [b]}"), "kind", "a b"},
		{withKeys("paths: a\nkind: x\napproval: {digest: d}"), "kind", ""},
		{withKeys("paths: a\nschemaVersion: 2\nkind: {new: form}"), "upgrade cairn", "a"},
		{withKeys("paths: a") + conflict, "marker", "a"},
		{withKeys("paths: a") + "```\n" + conflict, "marker", "a"},
		{withKeys("paths: a") + strings.Repeat("x", schemas.MaxItemBytes), "limit of 64 KiB", "a"},
		{withKeys("paths: a\nrun: make"), "kind: check", "a"},
		{withKeys("kind: check"), "needs a command", ""},
		{withKeys("kind: check\nrun: make && make test"), `[sh, -c, "make && make test"]`, ""},
		{withKeys("kind: check\nrun: CI=1 make"), "needs a shell", ""},
		{withKeys("kind: check\nrun: [go test ./...]"), "one argument", ""},
		{withKeys("kind: check\nrun: make\ninput: src"), `looks meant as "inputs"`, ""},
		{withKeys("a: &a [x, x, x, x, x, x]\nb: &b [*a, *a, *a, *a, *a, *a]\nc: &c [*b, *b, *b, *b, *b, *b]\nd: [*c, *c, *c, *c, *c, *c]"), "anchor too often", ""},
	} {
		_, broken := ParseItem("rule", []byte(c.text))
		if broken == nil || !strings.Contains(broken.Problem.Error(), c.says) || strings.Join(broken.Paths, " ") != c.scope {
			t.Errorf("%.120s\ngave %+v, want %q with scope %q", c.text, broken, c.says, c.scope)
		}
	}
}

func TestBodiesThatOnlyLookBroken(t *testing.T) {
	for _, body := range []string{"Title\n=======\nText", "Example:\n```\n<<<<<<< HEAD\n=======\n>>>>>>> b\n```", "One\n\n---\n\nTwo", "    indented code"} {
		if got := mustItem(t, "\n"+body+"\n\n").Text; got != body {
			t.Errorf("%q became %q", body, got)
		}
	}
}

func TestARewriteTouchesOnlyWhatChanged(t *testing.T) {
	previous := "---\n# Agreed in March.\nid: old-name\nKind: Fact\nPaths:   **/*.go   # all code\nowner:\n  team: pay # not us\nnotes: >\n  Long\n  story.\nsubject: money # the topic\n---\n\nUse cents.\n\n"
	want := strings.Replace(previous, "subject: money # the topic\n", "# the topic\nsubject: amounts\napproval: {by: sam, digest: abc}\n", 1)
	for _, lineEnd := range []string{"\n", "\r\n"} {
		previous := strings.ReplaceAll(previous, "\n", lineEnd)
		item := mustItem(t, previous)
		item.Subject = "amounts"
		item.Approval = &schemas.Approval{By: "sam", Digest: "abc"}
		if got, err := EncodeItem(item, []byte(previous)); err != nil || string(got) != strings.ReplaceAll(want, "\n", lineEnd) {
			t.Errorf("got (%v)\n%s", err, got)
		}
	}
}

func TestBrokenTasksNameTheCause(t *testing.T) {
	for text, says := range map[string]string{
		`{}`:                                  "title: it is required",
		`{"title": "t", "nextActoin": "x"}`:   `"nextAction"`,
		`{"schemaVersion": 2, "stages": {}}`:  "upgrade cairn",
		`{"title": "t", "files": "../x"}`:     "outside the project",
		"{\n<<<<<<< HEAD\n=======\n>>>>>>> b": "line 2 is a merge conflict marker",
		`{"title": "t", "decisions": [{"id": "a"}, {"id": "a"}]}`:             `decisions[1].id: "a" is used twice`,
		`{"title": "t", "requirements": [{"text": "r", "evidenceIds": "e"}]}`: `no evidence has the id "e"`,
		`{"title": "` + strings.Repeat("t", schemas.MaxTaskBytes) + `"}`:      "limit of 256 KiB",
	} {
		if _, problem := ParseTask("t", []byte(text)); problem == nil || !strings.Contains(problem.Error(), says) {
			t.Errorf("%.80s gave %v, want %q", text, problem, says)
		}
	}
}

func TestTheProjectFileKeepsUnknownKeysButNoMisplacedSetting(t *testing.T) {
	previous := []byte(`{"schemaVersion": 1, "projectId": "p", "$schema": "s", "team": {"n": 1.50}}`)
	project, problem := ParseProject(previous)
	if problem != nil {
		t.Fatal(problem)
	}
	if data, err := EncodeProject(project, previous); err != nil || !strings.Contains(string(data), `"n": 1.50`) || !strings.Contains(string(data), `"$schema"`) {
		t.Errorf("got %s (%v)", data, err)
	}
	if _, problem := ParseProject([]byte(`{"schemaVersion": 1, "projectId": "p", "hideCandidates": true}`)); problem == nil {
		t.Error("a setting outside settings was passed over")
	}
}

const sampleNote = "---\nprojectId: shop\npaths: [billing/**]\ncites:\n  - {ref: billing/pay.go:10-24, digest: 0123456789abcdef0123456789abcdef, lines: 15}\ncreatedAt: 2026-03-04T09:30:00Z\n---\nRefunds are rounded half to even.\n"

func FuzzItem(f *testing.F) {
	f.Add(sampleNote)
	f.Add(withKeys("paths:\n|\nsubject:\n- "))
	f.Add(withKeys("sources: \u00a0[\npaths: &x \npaths: *x"))
	f.Add(withKeys("kind: check # c\nrun: go test 'a b'\nenv: {A: \"1\"}\ntargets:\n- name: x\n  args: [*.go]\nx: |\n  y\nz: &z 1\nw: *z"))
	f.Fuzz(func(t *testing.T, text string) {
		if err := survivesApproval(text); err != nil {
			t.Fatal(err)
		}
	})
}

// survivesApproval checks that whatever is read can be approved, and then reads the same.
func survivesApproval(text string) error {
	item, broken := ParseItem("rule", []byte(text))
	if broken != nil {
		return nil
	}
	item.Approval = &schemas.Approval{Digest: item.Digest, Paths: item.Paths}
	data, err := EncodeItem(item, []byte(text))
	if read, _ := ParseItem("rule", data); err != nil || read == nil || read.Digest != item.Digest || read.Approval == nil {
		return fmt.Errorf("%q became %q (%w)", text, data, err)
	}
	return nil
}

func FuzzTask(f *testing.F) {
	f.Add(`{"title": "t", "Files": "./a/", "decisions": ["q"], "evidence": [{"id": "e", "path": "a#b"}], "seen": {"a": ""}, "updatedAt": "2026-01-02"}`)
	f.Fuzz(func(t *testing.T, text string) {
		task, problem := ParseTask("t", []byte(text))
		if problem != nil {
			return
		}
		data, err := EncodeTask(task)
		if read, problem := ParseTask("t", data); err != nil || problem != nil || read.RecordDigest() != task.RecordDigest() {
			t.Fatalf("%+v became %+v (%v, %v)", task, read, err, problem)
		}
	})
}

func BenchmarkParseNote(b *testing.B) {
	for b.Loop() {
		if _, problem := ParseNote(schemas.KindNote, "n", []byte(sampleNote)); problem != nil {
			b.Fatal(problem)
		}
	}
}

func BenchmarkEncodeNote(b *testing.B) {
	note, _ := ParseNote(schemas.KindNote, "n", []byte(sampleNote))
	for b.Loop() {
		if _, err := EncodeNote(note, nil); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkParseItem(b *testing.B) {
	text := withKeys("kind: policy\nsubject: money\npaths: [billing/**]\napproval:\n  by: sam\n  at: 2026-03-04T09:30:00Z\n  via: terminal\n  digest: abc\n  paths: [billing/**]")
	for b.Loop() {
		mustItem(b, text)
	}
}
