package redact

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// keptForms lists the forms of a file in which some made-up value survives.
func keptForms(t *testing.T, file string) (kept []string, total int) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	values := map[string][]string{
		"w": {"Tr0ub" + "4dor3x", "Winter" + "2031!", "q7" + made(alnum, 14)},
		"k": {"m4" + made(alnum, 30), "Z9" + made(alnum, 41)},
		"h": {made(hex, 32), made(hex, 40)},
	}
	unescape := strings.NewReplacer(`\n`, "\n", `\e`, "\x1b")
	for line := range strings.Lines(string(data)) {
		kind, form, _ := strings.Cut(strings.TrimRight(line, "\r\n"), " ")
		if kind == "#" {
			continue
		}
		total++
		for _, value := range values[kind] {
			got, _ := Text(strings.Replace(unescape.Replace(form), "§", value, 1))
			if strings.Contains(got, value[:6]) || strings.Contains(got, value[len(value)-6:]) {
				kept = append(kept, form)
				break
			}
		}
	}
	return kept, total
}

func TestCredentialFormsAreCaught(t *testing.T) {
	for file, want := range map[string]int{"forms.txt": 100, "more-forms.txt": 50} {
		if kept, total := keptForms(t, file); total != want || len(kept) > 0 {
			t.Errorf("%s: caught %d of %d; kept:\n%s", file, total-len(kept), total, strings.Join(kept, "\n"))
		}
	}
}

// goComments gives the comments of Go's own packages that have the most to say about keys, tokens and passwords.
func goComments(t *testing.T, count int) (comments []string) {
	t.Helper()
	root, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		t.Skip("Go's source is not at hand:", err)
	}
	for _, folder := range []string{"net/http", "net/url", "net/smtp", "database", "crypto/tls", "crypto/x509", "go", "encoding"} {
		err := filepath.WalkDir(filepath.Join(strings.TrimSpace(string(root)), "src", folder), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || len(comments) >= count || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, _ := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments|parser.SkipObjectResolution)
			for _, group := range file.Comments {
				comments = append(comments, group.Text())
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	if len(comments) < count {
		t.Fatalf("found only %d comments", len(comments))
	}
	return comments[:count]
}

func TestCommentsOfGoStay(t *testing.T) {
	var touched []string
	for _, comment := range goComments(t, 10000) {
		if got, count := Text(comment); count > 0 {
			touched = append(touched, got)
		}
	}
	t.Logf("touched %d:\n%s", len(touched), strings.Join(touched, "\n"))
	if len(touched) > 5 {
		t.Error("at most 5 may be touched")
	}
}
