//go:build unix

package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/storetest"
)

// newProcess is a view that remembers nothing but what is on the disk.
func newProcess(t *testing.T, repo *storetest.Repo) *store.Snapshot {
	t.Helper()
	project, err := store.Open(repo.Dir, neutral{})
	if err != nil {
		t.Fatal(err)
	}
	if err := project.EnsureLocal(); err != nil {
		t.Fatal(err)
	}
	return project.Snapshot()
}

func TestPeekingAtManyPathsAgreesWithReadingEach(t *testing.T) {
	repo := storetest.NewRepo(t, "src/a.go", "a", "src/key.pem", "k", "src/private.txt", "p", "src/sub/b.go", "b",
		"node_modules/x/i.js", "x", "top.md", "t", ".contextignored", "private.txt\n")
	for link, target := range map[string]string{"src/link.go": "a.go", "src/secret.go": "key.pem", "alias": "src", "src/out": t.TempDir()} {
		if err := os.Symlink(target, filepath.Join(repo.Dir, link)); err != nil {
			t.Fatal(err)
		}
	}
	many := newProcess(t, repo).Files
	for i := range 1000 {
		many.Peek(fmt.Sprint("absent/", i))
	}
	each := newProcess(t, repo).Files
	for _, path := range strings.Fields(`src/a.go src/key.pem src/private.txt src/sub src/sub/b.go node_modules/x/i.js top.md src/link.go
		src/secret.go alias/a.go alias/key.pem src/out src/out/x src/gone.go src/../top.md ./top.md ../top.md src/a.go/x`) {
		got, want := many.Peek(path), each.File(path)
		if got.Denied != want.Denied || got.Real != want.Real || got.Denied == "" && (got.Exists != want.Exists || got.Dir != want.Dir) {
			t.Errorf("%s: got %+v, want %+v", path, got, want)
		}
	}
}

// rewrite changes a file's content, and keeps its size and its time.
func rewrite(t *testing.T, repo *storetest.Repo, path, from, to string) {
	t.Helper()
	full := filepath.Join(repo.Dir, path)
	before, err := os.Stat(full)
	if err != nil {
		t.Fatal(err)
	}
	repo.Write(path, strings.Replace(repo.Read(path), from, to, 1))
	if err := os.Chtimes(full, before.ModTime(), before.ModTime()); err != nil {
		t.Fatal(err)
	}
}

func TestWhatOneProcessKeepsForTheNextEndsWithTheFile(t *testing.T) {
	t.Parallel()
	repo := storetest.NewRepo(t, "edited.go", "var limit = 1\n", "hidden.go", "var size = 1\n", "same.go", "var count = 1\n")
	repo.Write("large.bin", strings.Repeat("a", 9<<20))
	var cites []schemas.Cite
	for _, ref := range []string{"edited.go:1", "hidden.go:1", "same.go:1"} {
		pinned, err := newProcess(t, repo).Cites.Pin(ref)
		if err != nil {
			t.Fatal(err)
		}
		cites = append(cites, pinned)
	}
	freshness := func() (fresh []bool) {
		s := newProcess(t, repo)
		s.Cites.Expect(cites)
		for _, c := range cites {
			fresh = append(fresh, s.Cites.Locate(c).Fresh)
		}
		return fresh
	}
	young := newProcess(t, repo).Files.File("large.bin").Digest
	time.Sleep(2100 * time.Millisecond) // Only then are the stamps trusted.

	for range 2 {
		if got := fmt.Sprint(freshness()); got != "[true true true]" {
			t.Errorf("before the edits, fresh: %s", got)
		}
		if got := newProcess(t, repo).Files.File("large.bin").Digest; got != young {
			t.Errorf("the digest moved from %s to %s", young, got)
		}
	}
	for _, kept := range []string{"large-files.json", "cite-states.json"} {
		if len(repo.Read(".cairn/local/"+kept)) < 40 {
			t.Errorf("%s keeps nothing", kept)
		}
	}

	rewrite(t, repo, "edited.go", "1", "2")
	rewrite(t, repo, "large.bin", "a", "b")
	repo.Write(".contextignored", "hidden.go\n")
	if got := fmt.Sprint(freshness()); got != "[false false true]" {
		t.Errorf("after the edits, fresh: %s", got)
	}
	if newProcess(t, repo).Files.File("large.bin").Digest == young {
		t.Error("the large file kept its digest after an edit")
	}
}

func TestWhatTheIndexParsedIsTakenOnlyForTheSameBytes(t *testing.T) {
	repo := storetest.NewRepo(t, ".cairn/knowledge/n.md", "---\npaths: [one]\n---\nA note.\n")
	for n := range 60 {
		repo.Write(fmt.Sprintf(".cairn/contract/r%d.md", n), "---\npaths: [one]\n---\nA rule.\n")
	}
	if err := newProcess(t, repo).Project().RebuildIndex(); err != nil {
		t.Fatal(err)
	}
	rewrite(t, repo, ".cairn/contract/r7.md", "one", "two")
	rewrite(t, repo, ".cairn/knowledge/n.md", "one", "two")

	s := newProcess(t, repo)
	contract := s.Contract()
	note, _ := s.Note(schemas.KindNote, "n")
	if got := fmt.Sprint(contract.Item("r6").Paths, contract.Item("r6").Text, contract.Item("r7").Paths, note.Paths); got != "[one]A rule.[two] [two]" {
		t.Errorf("got %s", got)
	}
}
