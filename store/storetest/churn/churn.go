// Package churn makes the file changes that fool a careless cache, and describes the truth by reading everything.
package churn

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Folder has inputs under Dir/in, and under Dir/linked the files that a symlink among them leads to.
type Folder struct {
	Dir    string
	t      testing.TB
	random *rand.Rand
	linked bool
}

// Few names and contents, so that earlier states come back.
var (
	names    = []string{"in/a.txt", "in/sub/b.txt", "in/c.ignored"}
	targets  = []string{"linked/x", "linked/y"}
	contents = []string{"aaaa", "bbbb"}
)

const (
	anchor = "in/anchor" // never changes its size, and is never removed
	link   = "in/link"
)

// New fills a folder.
func New(t testing.TB, dir string, random *rand.Rand) *Folder {
	f := &Folder{Dir: dir, t: t, random: random}
	f.must(os.MkdirAll(f.path("in/sub"), 0o777))
	f.must(os.MkdirAll(f.path("linked"), 0o777))
	f.must(os.WriteFile(f.path("in/large"), make([]byte, 64<<10), 0o644))
	for _, name := range append(append([]string{anchor}, names...), targets...) {
		f.must(os.WriteFile(f.path(name), []byte(contents[0]), 0o644))
	}
	// Where there is no symlink, a cache may trust the folders' stamps.
	f.linked = random.IntN(2) == 0
	if f.linked {
		f.must(os.Symlink("../"+targets[0], f.path(link)))
	}
	return f
}

func (f *Folder) path(name string) string { return filepath.Join(f.Dir, name) }

func (f *Folder) pick(list []string) string { return list[f.random.IntN(len(list))] }

func (f *Folder) must(err error) {
	if err != nil && !os.IsNotExist(err) {
		f.t.Helper()
		f.t.Fatal(err)
	}
}

// Change makes one random change, and says which.
func (f *Folder) Change() string {
	name := f.pick(names)
	info, err := os.Stat(f.path(name))
	if err != nil {
		f.must(os.WriteFile(f.path(name), []byte(f.pick(contents)), 0o644))
		return "add " + name
	}
	kinds := 4
	if f.linked {
		kinds = 6
	}
	switch f.random.IntN(kinds) {
	case 0:
		f.must(os.Remove(f.path(name)))
		return "delete " + name
	case 1:
		f.must(os.Rename(f.path(name), f.path(f.pick(names))))
		return "rename " + name
	case 2:
		f.must(os.Chmod(f.path(name), info.Mode()^0o100))
		return "change the mode of " + name
	case 4:
		target, _ := os.Readlink(f.path(link))
		f.must(os.Remove(f.path(link)))
		f.must(os.Symlink(strings.NewReplacer("x", "y", "y", "x").Replace(target), f.path(link)))
		return "retarget the symlink"
	case 5:
		name = link
	}
	f.swapContent(name)
	return "edit " + name + " and put its time back"
}

// EditAndUndo leaves every byte, size and modification time as it was.
func (f *Folder) EditAndUndo() {
	f.swapContent(anchor)
	f.swapContent(anchor)
}

func (f *Folder) swapContent(name string) {
	info, err := os.Stat(f.path(name))
	f.must(err)
	content := contents[0]
	if old, _ := os.ReadFile(f.path(name)); string(old) == content {
		content = contents[1]
	}
	file, err := os.OpenFile(f.path(name), os.O_WRONLY, 0)
	f.must(err)
	_, err = file.WriteString(content)
	f.must(err)
	f.must(file.Close())
	f.must(os.Chtimes(f.path(name), info.ModTime(), info.ModTime()))
}

// State describes all that a command which reads Dir/in could see.
func (f *Folder) State() string {
	var state strings.Builder
	f.must(filepath.WalkDir(f.path("in"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || entry.Name() == "large" {
			return err
		}
		target, _ := os.Readlink(path)
		content, _ := os.ReadFile(path)
		info, err := os.Stat(path)
		if err == nil {
			fmt.Fprintln(&state, strings.TrimPrefix(path, f.Dir), target, info.Mode(), string(content))
		}
		return err
	}))
	return state.String()
}
