package index

import (
	"os"
	"slices"
	"testing"
	"time"

	"github.com/cairn/cairn/schemas"
)

func TestSavedNamesHideNoChange(t *testing.T) {
	t.Parallel()
	const notes = worthSavingNames + 10
	first := fill(t, notes)
	first.Close()
	verified := func() (all int, ids []string) {
		x := Open(first.dir, notRejected, describeJSON)
		defer x.Release()
		x.Sweep()
		return len(x.Listed(schemas.KindNote, "")), x.Listed(schemas.KindNote, schemas.Verified)
	}
	time.Sleep(2100 * time.Millisecond) // A younger stamp is not trusted.
	verified()
	file := first.file() + ".knowledge"
	saved, err := os.ReadFile(file)
	must(t, err)

	put(t, first, note(5), Doc{Status: schemas.Verified})
	if all, ids := verified(); all != notes || !slices.Equal(ids, []string{"n5"}) {
		t.Errorf("after an edit in place: %d notes, verified %v", all, ids)
	}
	must(t, os.WriteFile(file, saved[:len(saved)/2], 0o666))
	if all, _ := verified(); all != notes {
		t.Errorf("with the names cut short: %d notes", all)
	}
	must(t, os.Rename(first.path(note(5)), first.path(note(notes))))
	if all, ids := verified(); all != notes || !slices.Equal(ids, []string{note(notes).ID}) {
		t.Errorf("after a rename: %d notes, verified %v", all, ids)
	}
}
