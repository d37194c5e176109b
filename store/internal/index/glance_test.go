package index

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/cairn/cairn/schemas"
)

func TestGlanceHoldsUntilAFolderOrTheIndexChanges(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	write := func(name string) {
		t.Helper()
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte("text"), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	fresh := func() *Index {
		x := Open(dir, func(_, _ schemas.Card) bool { return false }, func(schemas.Ref, []byte) Doc { return Doc{Status: schemas.Candidate} })
		t.Cleanup(x.forget)
		return x
	}
	write("local/keep")
	write("knowledge/one.md")
	time.Sleep(2100 * time.Millisecond) // A younger stamp is not trusted.
	fresh().SweepAndVouch()
	if x := fresh(); !x.Glance() || len(x.Listed(schemas.KindNote, "")) != 1 {
		t.Fatal("a glance did not find the note")
	}
	if err := fresh().Rebuild(); err == nil && fresh().Glance() {
		t.Error("a glance trusted an index that another process saved")
	}
	fresh().SweepAndVouch()
	write("deadends/two.md")
	if fresh().Glance() {
		t.Error("a glance missed a new record")
	}
}
