//go:build unix

package files

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/storetest"
	"github.com/cairn/cairn/store/storetest/churn"
)

func none() *Manifest { return nil }

// TestTheDigestFollowsTheFiles makes 10,000 changes. Half the folders are scanned with a clock
// that is ahead, so that every stamp is trusted at once; the others never have a trusted one.
func TestTheDigestFollowsTheFiles(t *testing.T) {
	const folderCount, rounds = 200, 50
	type subject struct {
		*churn.Folder
		last    *Manifest
		stateOf map[string]string
	}
	random := rand.New(rand.NewPCG(3, 4))
	root := t.TempDir()
	subjects := make([]*subject, folderCount)
	for i := range subjects {
		subjects[i] = &subject{Folder: churn.New(t, filepath.Join(root, fmt.Sprint(i)), random), last: newManifest(nil), stateOf: map[string]string{}}
	}
	digestOfState := map[string]string{}
	for round := range rounds {
		time.Sleep(subjects[folderCount-1].last.Unsettled())
		for i, s := range subjects {
			made := s.Change()
			meddled := i%2 == 1 && random.IntN(8) == 0
			if meddled {
				s.EditAndUndo()
			}
			now, err := scanAt(time.Now().Add(time.Duration(i%2)*time.Hour), git.Repo{Work: s.Dir}, schemas.Selection{Include: []string{"in/**"}},
				func() *Manifest { return Decode(s.last.Encode()) })
			if err != nil {
				t.Fatal(err)
			}
			state := s.State()
			if was, seen := s.stateOf[now.Digest]; seen && was != state {
				t.Fatalf("round %d, %s: one digest for\n%s\nand\n%s", round, made, was, state)
			}
			if was, seen := digestOfState[state]; seen && was != now.Digest {
				t.Fatalf("round %d, %s: two digests for\n%s", round, made, state)
			}
			if meddled && !slices.Contains(Touched(s.last, now), "in/anchor") {
				t.Fatalf("round %d: an edit that was undone went unseen", round)
			}
			s.last = now
			s.stateOf[now.Digest] = state
			digestOfState[state] = now.Digest
		}
	}
}

func selected(t *testing.T, root string, selection schemas.Selection) string {
	t.Helper()
	manifest, err := Scan(git.Discover(root), selection, none)
	if err != nil {
		return err.Error()
	}
	return strings.Join(Changed(&Manifest{}, manifest), " ")
}

func TestSelection(t *testing.T) {
	library := storetest.NewRepo(t, "lib.go", "")
	repo := storetest.NewRepo(t, ".gitignore", "*.log\n", "a.go", "", "gone.go", "", "app/[id]/p.ts", "", "app/i/p.ts", "", "shared/s.go", "",
		"src/b.go", "", "moved/m.go", "", ".cairn/tasks/t.json", "")
	repo.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", library.Dir, "sub")
	repo.Commit("Add a submodule")
	repo.Git("worktree", "add", "--quiet", "trees/side")
	repo.Write("src/c.log", "")
	repo.Write("sub/new.go", "")
	outside := t.TempDir()
	in := func(name string) string { return filepath.Join(repo.Dir, name) }
	if err := errors.Join(
		os.Remove(in("gone.go")), os.Rename(in("moved"), outside+"/moved"), os.Symlink(outside+"/moved", in("moved")),
		os.Symlink("../shared", in("src/shared")), os.Symlink("../src", in("shared/back")), syscall.Mkfifo(in("app/pipe"), 0o666),
	); err != nil {
		t.Fatal(err)
	}

	for _, c := range []struct{ from, include, want string }{
		{"", "", ".gitignore .gitmodules a.go app/[id]/p.ts app/i/p.ts moved shared/back shared/s.go src/b.go src/shared sub/lib.go sub/new.go"},
		{"", "!app !s* !.*", "a.go moved"},
		{"", "src", "shared/back shared/s.go src/b.go src/c.log src/shared"},
		{schemas.FromGitWorktree, "src sub/*.go", "shared/back shared/s.go src/b.go src/shared sub/lib.go sub/new.go"},
		{"", "**/*.go !shared !src", "a.go sub/lib.go sub/new.go"},
		{"", "{a.go,sub/l*}", "a.go sub/lib.go"},
		{"", "./app/[id]/ app/pipe", "app/[id]/p.ts app/i/p.ts app/pipe"},
		{"", ".cairn/tasks", ".cairn/tasks/t.json"},
		{"", "**/*.json", "matches no file"},
		{"", "moved/**", "matches no file"},
		{"", "a.go !*.go", "apart from any that are excluded"},
		{"", "../*", "leads outside"},
	} {
		got := selected(t, repo.Dir, schemas.Selection{From: c.from, Include: strings.Fields(c.include)})
		if got != c.want && (!strings.HasPrefix(got, "inputs: ") || !strings.Contains(got, c.want)) {
			t.Errorf("%s %q:\n got %s\nwant %s", c.from, c.include, got, c.want)
		}
	}
	if got := selected(t, outside, schemas.Selection{From: schemas.FromGitWorktree}); !strings.Contains(got, "is in none") {
		t.Errorf("with no repository: %s", got)
	}
}

func TestAnUnreadableFileIsAnError(t *testing.T) {
	if !storetest.Unprivileged(t) {
		return
	}
	repo := storetest.NewRepo(t, "a.txt", "")
	if err := os.Chmod(filepath.Join(repo.Dir, "a.txt"), 0); err != nil {
		t.Fatal(err)
	}
	if got := selected(t, repo.Dir, schemas.Selection{}); got != `"a.txt" cannot be read: permission denied` {
		t.Fatal(got)
	}
}
