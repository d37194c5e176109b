package review_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/cairn/cairn/policy"
	"github.com/cairn/cairn/policy/queue"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/review"
)

func save(t testing.TB, project *store.Project, path, text string) {
	t.Helper()
	path = project.Path(path)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func open(t testing.TB) *store.Project {
	project, err := store.Open(t.TempDir(), policy.ForStore{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(project.Close)
	return project
}

func TestAVerdictIsOnlyForWhatWasShown(t *testing.T) {
	for name, change := range map[string][2]string{
		"note":       {".cairn/knowledge/size.md", "The pool is unbounded.\n"},
		"rule scope": {".cairn/contract/money.md", "---\npaths: [docs]\n---\nUse cents.\n"},
		"cited code": {"pool.go", "const Size = 8\n"},
	} {
		t.Run(name, func(t *testing.T) {
			project := open(t)
			save(t, project, "pool.go", "const Size = 4\n")
			save(t, project, ".cairn/knowledge/size.md", "---\ncites: [pool.go#Size]\n---\nThe pool holds four.\n")
			save(t, project, ".cairn/contract/money.md", "Use cents.\n")
			approveAll := func(shown []schemas.Waiting) ([]schemas.Settled, error) {
				var verdicts []review.Choice
				for _, record := range shown {
					verdicts = append(verdicts, review.Choice{Ref: record.Ref, Approve: true, ShownDigest: record.Digest})
				}
				return review.Settle(t.Context(), project, verdicts, "owner", schemas.ViaPage)
			}

			shown := showQueue(project.Snapshot())
			save(t, project, change[0], change[1])
			if _, err := approveAll(shown); !errors.Is(err, review.ErrChanged) {
				t.Fatalf("got %v", err)
			}
			shown = showQueue(project.Snapshot())
			if len(shown) != 2 {
				t.Fatalf("part of a refused batch was saved: %+v", shown)
			}
			if _, err := approveAll(shown); err != nil || len(queue.Pending(project.Snapshot().Facts())) != 0 {
				t.Fatalf("shown again, it is still not settled: %v", err)
			}
		})
	}
}

func TestAVerifiedNoteWaitsWhileItsCodeDiffers(t *testing.T) {
	project := open(t)
	ref := schemas.Ref{Kind: schemas.KindNote, ID: "size"}
	save(t, project, ".cairn/knowledge/size.md", "---\ncites: [pool.go#Size]\n---\nThe pool is small.\n")
	for _, code := range []string{"const Size = 4\n", "const Size = 5\n"} {
		save(t, project, "pool.go", code)
		waiting := showQueue(project.Snapshot())
		if len(waiting) != 1 || waiting[0].Ref != ref {
			t.Fatalf("with %q the queue is %+v", code, waiting)
		}
		if _, err := review.Settle(t.Context(), project, []review.Choice{{Ref: ref, Approve: true, ShownDigest: waiting[0].Digest}}, "owner", schemas.ViaPage); err != nil {
			t.Fatal(err)
		}
		if waiting := queue.Pending(project.Snapshot().Facts()); len(waiting) != 0 {
			t.Fatalf("pinned again, it still waits: %+v", waiting)
		}
	}
}

// silentWatcher stands for a server's watcher while no file changes.
type silentWatcher struct{}

func (silentWatcher) Drain() ([]string, bool) { return nil, true }

func BenchmarkFirstPageOfTenThousand(b *testing.B) {
	for _, status := range []string{schemas.Candidate, schemas.Verified} {
		project := open(b)
		save(b, project, "pool.go", "const Size = 4\n")
		pin, err := project.Snapshot().Cites.Pin("pool.go#Size")
		if err != nil {
			b.Fatal(err)
		}
		for i := range 10_000 {
			note := schemas.Note{Text: fmt.Sprint("Note ", i)}
			front := fmt.Sprintf("cites: [{ref: %q, digest: %q}]\n", pin.Ref, pin.Digest)
			if status == schemas.Verified {
				front += fmt.Sprintf("approval: {digest: %q}\n", note.ContentDigest())
			}
			save(b, project, fmt.Sprintf(".cairn/knowledge/n%d.md", i), "---\n"+front+"---\n"+note.Text)
		}
		project.Watch(silentWatcher{})
		queue.Pending(project.Snapshot().Facts())
		b.Run(status, func(b *testing.B) {
			for b.Loop() {
				s := project.Snapshot()
				waiting := queue.Pending(s.Facts())
				review.ShowAll(s, waiting[:min(len(waiting), 20)])
			}
		})
	}
}

func showQueue(s *store.Snapshot) []schemas.Waiting {
	return review.ShowAll(s, queue.Pending(s.Facts()))
}
