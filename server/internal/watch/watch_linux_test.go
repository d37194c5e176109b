package watch

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"go.uber.org/zap"
	"pgregory.net/rapid"

	"github.com/cairn/cairn/schemas/seeded"
)

func must(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// watching gives a watcher that has had its first Drain, over a .cairn with a knowledge folder.
func watching(t testing.TB) (*Watcher, string) {
	root := filepath.Join(t.TempDir(), "project", ".cairn")
	must(t, os.MkdirAll(filepath.Join(root, "knowledge"), 0o777))
	if err := requireLocal(root); err != nil {
		t.Skip(err)
	}
	w := New(root, zap.NewNop())
	t.Cleanup(w.Close)
	if _, complete := w.Drain(); complete {
		t.Fatal("the first Drain vouched for the time before the watch")
	}
	return w, root
}

func TestDrainHoldsEachFinishedChange(t *testing.T) {
	w, root := watching(t)
	for i := range 300 {
		name := fmt.Sprintf("knowledge/%d.md", i%7)
		must(t, os.WriteFile(filepath.Join(root, name), []byte("x"), 0o666))
		if changed, complete := w.Drain(); !complete || !slices.Equal(changed, []string{name}) {
			t.Fatalf("after writing %s: %v, complete %v", name, changed, complete)
		}
	}
}

func contents(root string) map[string]string {
	found := map[string]string{}
	paths, _ := filepath.Glob(filepath.Join(root, "*", "*.md"))
	for _, path := range paths {
		data, _ := os.ReadFile(path)
		found[strings.TrimPrefix(path, root+"/")] = string(data)
	}
	return found
}

// A copy that follows Drain, as the store's index does, must equal the disk whatever is done to the folders.
func TestAFollowerNeverFallsBehind(t *testing.T) {
	w, root := watching(t)
	known := contents(root)
	step := 0
	seeded.Check(t, 200, func(t *rapid.T) {
		for range rapid.IntRange(1, 4).Draw(t, "changes") {
			step++
			dir := filepath.Join(root, rapid.SampledFrom([]string{"knowledge", "contract"}).Draw(t, "folder"))
			file := filepath.Join(dir, rapid.SampledFrom([]string{"a.md", "b.md"}).Draw(t, "file"))
			target := rapid.SampledFrom([]string{file, file, file, dir, root, filepath.Dir(root)}).Draw(t, "target")
			switch rapid.IntRange(0, 4).Draw(t, "action") {
			case 0:
				must(t, os.RemoveAll(target))
			case 1:
				_ = os.Rename(target, filepath.Join(root, "..", "..", strconv.Itoa(step))) // It may not exist.
			default:
				must(t, os.MkdirAll(dir, 0o777))
				must(t, os.WriteFile(file, []byte(strconv.Itoa(step)), 0o666))
			}
		}
		now := contents(root)
		changed, complete := w.Drain()
		if !complete {
			known = maps.Clone(now)
		}
		for _, path := range changed {
			delete(known, path)
			if now[path] != "" {
				known[path] = now[path]
			}
		}
		if !maps.Equal(known, now) {
			t.Fatalf("the follower has %v, the disk %v", known, now)
		}
	})
}

func TestOverflowAsksForASweepAndRecovers(t *testing.T) {
	w, root := watching(t)
	limit, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	must(t, err)
	events, err := strconv.Atoi(strings.TrimSpace(string(limit)))
	if err != nil || events > 1<<17 {
		t.Skipf("the queue holds %s events", limit)
	}
	var files [2]*os.File // The kernel merges repeats of one event.
	w.feed.mu.Lock()      // This stalls the pump, as a starved process would.
	for i := range files {
		files[i], err = os.Create(filepath.Join(root, "knowledge", strconv.Itoa(i)))
		must(t, err)
		defer files[i].Close()
	}
	for i := range events + 5000 {
		_, err := files[i%2].WriteAt([]byte{0}, 0)
		must(t, err)
	}
	w.feed.mu.Unlock()
	if _, complete := w.Drain(); complete {
		t.Fatal("Drain vouched for a queue that overflowed")
	}
	if _, complete := w.Drain(); !complete {
		t.Fatal("the watch did not recover")
	}
}

func TestNothingIsVouchedForWithoutAWatch(t *testing.T) {
	absent := filepath.Join(t.TempDir(), ".cairn")
	closed, _ := watching(t)
	closed.Close()
	for name, w := range map[string]*Watcher{"absent": New(absent, zap.NewNop()), "silent mount": New("/proc/self/fdinfo", zap.NewNop()), "closed": closed} {
		w.Drain()
		if _, complete := w.Drain(); complete {
			t.Errorf("%s: Drain is complete", name)
		}
	}
	if _, err := os.Lstat(absent); err == nil {
		t.Error("the watcher created .cairn")
	}
}

func BenchmarkDrain(b *testing.B) {
	w, _ := watching(b)
	for b.Loop() {
		if _, complete := w.Drain(); !complete {
			b.Fatal("incomplete")
		}
	}
}
