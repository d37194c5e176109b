package main

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

func TestDamagedDraftsAreKeptAndReported(t *testing.T) {
	t.Parallel()
	const file = ".cairn/local/drafts.json"
	repo := cairntest.NewRepo(t)
	repo.Cairn("learn", "The pool is small.")
	v := visitor{t, repo.UI()}
	keep := func(id, text string) {
		t.Helper()
		v.posts(http.StatusOK, "/draft", url.Values{"place": {"kind=knowledge&id=" + id}, "field": {"text"}, "draft": {text}})
	}
	keep("one", "First thought")
	keep("two", "Second thought")
	whole := repo.Read(file)

	repo.Write(file, "\ufeff"+whole+"\r\n")
	if body := v.sees("/drafts", "First thought", "Second thought"); strings.Contains(body, "damaged") {
		t.Error("a file that an editor saved is called damaged")
	}

	cut := strings.TrimSuffix(whole, `"}]`)
	repo.Write(file, cut)
	v.sees("/drafts", "First thought", file+"</code> is damaged")
	keep("three", "Third thought")
	v.sees("/drafts", "First thought", "Third thought", ".damaged</code> is damaged")

	repo.Write(file, "Fourth thought, typed by hand")
	keep("five", "Fifth thought")

	copies, _ := filepath.Glob(filepath.Join(repo.Dir, file+".*"))
	report := repo.Run("", "doctor", "--fix").Stdout
	kept := map[string]bool{}
	for _, path := range copies {
		data, _ := os.ReadFile(path)
		kept[string(data)] = true
		if !strings.Contains(report, filepath.Base(path)) {
			t.Errorf("doctor does not name %s:\n%s", path, report)
		}
	}
	if !kept[cut] || !kept["Fourth thought, typed by hand"] {
		t.Errorf("the damaged files were not kept as they were: %v", kept)
	}
}
