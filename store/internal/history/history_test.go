package history

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/seeded"
)

var task = schemas.Ref{Kind: schemas.KindTask, ID: "t"}

type failer interface{ Fatal(...any) }

func must[T any](value T, err error) func(failer) T {
	return func(t failer) T {
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func check(t failer, err error) { must(0, err)(t) }

func begin(t failer, s Store, before, after []byte) *Pending {
	return must(s.Begin(before, schemas.Revision{Ref: task, At: time.Now(), Content: after}))(t)
}

func confirmed(t failer, s Store) (contents [][]byte, damage Damage) {
	damage = must(s.Walk(task, func(revision schemas.Revision) {
		if !revision.Unconfirmed {
			contents = append(contents, revision.Content)
		}
	}))(t)
	return contents, damage
}

func version(n int) []byte {
	return fmt.Appendf(nil, "revision %d\n%sthe last line of revision %d\n", n, strings.Repeat("a line that never changes\n", 40), n)
}

func filled(t testing.TB, revisions int) Store {
	s := In(t.TempDir())
	var all []schemas.Revision
	for n := range revisions {
		all = append(all, schemas.Revision{Ref: task, Content: version(n + 1)})
	}
	check(t, s.Append(all))
	return s
}

func TestHistoryHoldsWhatTheFileHeldWhereverAWriterStops(t *testing.T) {
	lines := rapid.SampledFrom([]string{"a long line that a patch can copy\n", "another long line that it can copy\n", "x\n", "é", "\xc3", "\n"})
	root := t.TempDir()
	seeded.Check(t, 60, func(t *rapid.T) {
		s := In(must(os.MkdirTemp(root, ""))(t))
		content := func() []byte {
			if rapid.IntRange(0, 5).Draw(t, "deleted") == 5 {
				return nil
			}
			return []byte(strings.Join(rapid.SliceOfN(lines, 0, 6).Draw(t, "lines"), ""))
		}
		var file []byte
		held := [][]byte{nil}
		for range rapid.IntRange(0, 5).Draw(t, "steps") {
			next := content()
			switch end := rapid.SampledFrom([]string{"saved", "edited", "failed", "torn", "killed after the rename"}).Draw(t, "end"); end {
			case "edited":
				// A write that was never acknowledged is kept only if the next one finds it in the file.
				check(t, begin(t, s, file, file).Confirm())
				file = next
				check(t, begin(t, s, file, file).Confirm())
			case "saved":
				check(t, begin(t, s, file, next).Confirm())
				file = next
			case "failed":
				begin(t, s, file, next).Abandon()
			case "torn":
				pending := begin(t, s, file, next)
				check(t, pending.file.Truncate(rapid.Int64Range(pending.start, pending.end).Draw(t, "length")))
				check(t, pending.file.Close())
			default:
				check(t, begin(t, s, file, next).file.Close())
				file = next
			}
			held = append(held, file)
		}
		check(t, begin(t, s, file, version(1)).Confirm())
		same := func(a, b []byte) bool { return Digest(a) == Digest(b) }
		want := slices.CompactFunc(append(held, version(1)), same)[1:]
		if got, damage := confirmed(t, s); !slices.EqualFunc(got, want, same) || damage != (Damage{}) {
			t.Fatalf("history holds %q with %+v, want %q", got, damage, want)
		}
	})
}

func TestDamageIsFoundBoundedAndRepaired(t *testing.T) {
	const revisions = baselineEvery + 5
	s := filled(t, revisions)
	sound := must(os.ReadFile(s.path(task)))(t)
	if whole := revisions * len(version(1)); len(sound) > whole/2 {
		t.Errorf("the log has %d bytes for %d of text", len(sound), whole)
	}
	seeded.Check(t, 60, func(t *rapid.T) {
		log := slices.Clone(sound)
		log[rapid.IntRange(0, len(log)-2).Draw(t, "byte")] ^= 1 << rapid.IntRange(0, 7).Draw(t, "bit")
		check(t, os.WriteFile(s.path(task), log, 0o666))
		check(t, begin(t, s, version(revisions), version(revisions+1)).Confirm())
		survivors, damage := confirmed(t, s)
		if damage.FirstLine == 0 || len(survivors) == 0 {
			t.Fatalf("%d revisions survive, with %+v", len(survivors), damage)
		}
		must(s.Walk(task, func(revision schemas.Revision) {
			if revision.Number < revisions-1 && !bytes.Equal(revision.Content, version(revision.Number)) {
				t.Fatalf("revision %d is %q", revision.Number, revision.Content)
			}
		}))(t)
		check(t, s.Repair(task))
		if kept, damage := confirmed(t, s); damage != (Damage{}) || !slices.EqualFunc(kept, survivors, bytes.Equal) {
			t.Fatalf("the repair kept %d of %d revisions, with %+v", len(kept), len(survivors), damage)
		}
	})
}

func TestARemovedLineBreaksTheChain(t *testing.T) {
	s := In(t.TempDir())
	check(t, s.Append([]schemas.Revision{{Ref: task, Content: []byte("a")}, {Ref: task, Content: []byte("b")}, {Ref: task, Content: []byte("c")}}))
	lines := slices.Collect(bytes.Lines(must(os.ReadFile(s.path(task)))(t)))
	check(t, os.WriteFile(s.path(task), slices.Concat(lines[0], lines[2]), 0o666))
	if _, damage := confirmed(t, s); damage.FirstLine != 2 {
		t.Errorf("got %+v", damage)
	}
}

func FuzzPatch(f *testing.F) {
	f.Add(version(1), version(2))
	f.Fuzz(func(t *testing.T, base, target []byte) {
		if got := apply(base, diff(base, target)); !bytes.Equal(got, target) {
			t.Fatalf("got %q", got)
		}
	})
}

func BenchmarkAppend(b *testing.B) {
	for _, revisions := range []int{5, 5000} {
		b.Run(fmt.Sprint("after ", revisions), func(b *testing.B) {
			s := filled(b, revisions)
			for n := revisions; b.Loop(); n++ {
				check(b, begin(b, s, version(n), version(n+1)).Confirm())
			}
		})
	}
}
