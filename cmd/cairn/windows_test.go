//go:build windows

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/storetest"
)

// folderWithoutGit is a project that needs no git, which Wine does not have.
func folderWithoutGit(t *testing.T) *cairntest.Repo {
	repo := &cairntest.Repo{Repo: storetest.Repo{T: t, Dir: t.TempDir(), Env: cairntest.Env(t.TempDir())}}
	repo.Cairn("init", "--client", "none")
	return repo
}

func TestWindowsTakesATaskFromStartToFinish(t *testing.T) {
	repo := folderWithoutGit(t)
	repo.Write("src/pool.txt", "four\r\n")
	repo.Write("test.cmd", "@exit /b 0\r\n")
	repo.Write(".cairn/contract/test.md", "---\r\nkind: check\r\nrun: [./test.cmd]\r\ninputs: [src]\r\n---\r\nThe tests pass.\r\n")
	repo.Write(".cairn/contract/size.md", "---\r\npaths: [src]\r\n---\r\nA pool is never empty.\r\n")
	repo.Cairn("approve", "--all", "--yes")
	repo.Cairn("checkpoint", "grow", "--title", "Grow the pool", "--requirement", "It holds eight", "--write-target", `src\pool.txt`)

	briefed := repo.Cairn("brief", filepath.Join(repo.Dir, "src", "pool.txt"))
	if !strings.Contains(briefed, "A pool is never empty.") {
		t.Errorf("the rule is missing from:\n%s", briefed)
	}
	client := repo.Serve()
	ready := func() bool {
		reply := cairntest.Tool[schemas.HandoffResult](client, "handoff", map[string]string{"taskId": "grow", "intent": "complete"})
		return reply.TaskStatus == schemas.ReadyToComplete
	}
	if ready() {
		t.Error("ready before the check has run")
	}
	repo.Cairn("check")
	if !ready() {
		t.Error("not ready after the check has passed")
	}
	repo.Write("src/pool.txt", "nine\r\n")
	if ready() {
		t.Error("ready after an edit")
	}
}

func TestWindowsKeepsABatchFilesArgumentsText(t *testing.T) {
	repo := folderWithoutGit(t)
	repo.Write("a b/show.cmd", "@echo got %*\r\n")
	shown := repo.Cairn("run", "--inputs", "a b", "--", "./a b/show.cmd", "-run=A|B", "x&echo y", "plain")
	if want := `got "-run=A|B" "x&echo y" plain`; strings.TrimSpace(shown) != want {
		t.Errorf("got %q, want %q", shown, want)
	}
	refused := repo.Run("", "run", "--inputs", "a b", "--", "./a b/show.cmd", "%PATH%")
	if refused.Exit == 0 || !strings.Contains(refused.Stderr, "percent signs") {
		t.Errorf("%+v", refused)
	}
}

func TestWindowsReadsARecordWhileItIsReplaced(t *testing.T) {
	repo := folderWithoutGit(t)
	repo.Cairn("checkpoint", "busy", "--title", "Busy")
	writer := repo.Serve()
	reader := repo.Serve()
	written := make(chan error)
	go func() {
		var err error
		for i := 0; i < 100 && err == nil; i++ {
			_, err = writer.Try(t.Context(), "checkpoint", map[string]string{"taskId": "busy", "nextAction": fmt.Sprint("Step ", i)}, new(schemas.CheckpointResult))
		}
		written <- err
	}()
	for {
		text, err := reader.Try(t.Context(), "brief", map[string]string{"taskId": "busy"}, new(schemas.BriefResult))
		if err != nil || !strings.Contains(text, "Busy") {
			t.Errorf("%v\n%s", err, text)
		}
		select {
		case err := <-written:
			if err != nil {
				t.Fatal(err)
			}
			return
		default:
		}
	}
}

func TestWindowsSeesAnEditThatKeepsSizeAndTime(t *testing.T) {
	repo := folderWithoutGit(t)
	const note = ".cairn/knowledge/size.md"
	then := time.Now().Add(-time.Hour)
	client := repo.Serve()
	for _, text := range []string{"The pool holds four.", "The pool holds nine."} {
		repo.Write(note, text)
		err := os.Chtimes(filepath.Join(repo.Dir, note), then, then)
		if err != nil {
			t.Fatal(err)
		}
		found, err := client.Try(t.Context(), "recall", map[string]string{"query": "pool"}, new(schemas.RecallResult))
		if err != nil || !strings.Contains(found, text) {
			t.Errorf("%v\n%s", err, found)
		}
	}
}

func TestWindowsPurgesAllOrNothing(t *testing.T) {
	repo := folderWithoutGit(t)
	repo.Cairn("checkpoint", "held", "--title", "Held")
	server := repo.Start()
	cairntest.Tool[schemas.CheckpointResult](server.Connect(), "checkpoint", map[string]string{"taskId": "held", "claim": "take"})

	refused := repo.Run("", "uninstall", "--purge")
	if refused.Exit == 0 || !strings.Contains(refused.Stdout+refused.Stderr, "running server") {
		t.Errorf("%+v", refused)
	}
	repo.Cairn("brief", "--task-id", "held")

	server.Kill()
	repo.Cairn("uninstall", "--purge")
	_, err := os.Stat(filepath.Join(repo.Dir, schemas.Folder))
	if !os.IsNotExist(err) {
		t.Errorf("%s is still there: %v", schemas.Folder, err)
	}
}
