//go:build unix

package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/storetest"
)

const refundsFile = ".cairn/tasks/refunds.json"

func repoWithRefunds(t *testing.T) *cairntest.Repo {
	t.Parallel()
	repo := cairntest.NewRepo(t)
	repo.Cairn("checkpoint", "--task-id", "refunds", "--title", "Refunds")
	return repo
}

func expectSound(t *testing.T, repo *cairntest.Repo, summary string) {
	t.Helper()
	if out := repo.Cairn("doctor"); !strings.Contains(out, summary) {
		t.Errorf("doctor says %q, want %q", out, summary)
	}
}

// A limit on file size stops a write part way, as a full disk does.
func TestAWriteThatRunsOutOfRoomChangesNothing(t *testing.T) {
	repo := repoWithRefunds(t)
	before := repo.Read(refundsFile)
	out, err := repo.Command("sh", "-c", `ulimit -f 4; exec cairn checkpoint --progress "$0"`, strings.Repeat("long ", 2000)).CombinedOutput()
	if err == nil || !strings.Contains(string(out), "cannot write "+refundsFile+": file too large") || repo.Read(refundsFile) != before {
		t.Errorf("got %v: %s", err, out)
	}
	if left, _ := filepath.Glob(filepath.Join(repo.Dir, ".cairn", "*", ".cairn-tmp-*")); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
	expectSound(t, repo, "Revisions: 1. Faults: 0. Warnings: 0.")
}

// Quoting makes the revision larger than the record, so only the record fits.
func TestHistoryCatchesUpOnARecordThatItHadNoRoomFor(t *testing.T) {
	repo := repoWithRefunds(t)
	out, err := repo.Command("sh", "-c", `ulimit -f 8; exec cairn learn "Escape $0"`, strings.Repeat("<", 3000)).CombinedOutput()
	if err != nil || !strings.Contains(string(out), "not yet in history") {
		t.Fatalf("got %v: %s", err, out)
	}
	expectSound(t, repo, "Records: 2. Revisions: 1. Faults: 0. Warnings: 1.")
	repo.Cairn("checkpoint", "--progress", "One")
	expectSound(t, repo, "Records: 2. Revisions: 3. Faults: 0. Warnings: 0.")
}

func TestAReadOnlyFolderRefusesWritesAndStillAnswers(t *testing.T) {
	if !storetest.Unprivileged(t, cairntest.BinaryVariable+"="+cairntest.Binary()) {
		return
	}
	repo := repoWithRefunds(t)
	folder := filepath.Join(repo.Dir, filepath.Dir(refundsFile))
	if err := os.Chmod(folder, 0o555); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = os.Chmod(folder, 0o755) })
	if result := repo.Run("", "checkpoint", "--progress", "One"); result.Exit != 2 || !strings.Contains(result.Stderr, "permission denied") {
		t.Errorf("got %+v", result)
	}
	if brief := cairntest.Call[schemas.BriefResult](repo, "brief", schemas.BriefInput{}); brief.Task == nil || brief.Task.Revision != 1 || len(brief.Problems) > 0 {
		t.Errorf("got %+v", brief)
	}
	expectSound(t, repo, "Revisions: 1. Faults: 0. Warnings: 0.")
}

func TestHistoryHoldsEveryAcknowledgedWriteOfAKilledServer(t *testing.T) {
	repo := repoWithRefunds(t)
	var acknowledged []string
	for round := range 12 {
		client := repo.Serve()
		for call := 0; ; call++ {
			step := fmt.Sprintf("step %d.%d", round, call)
			input := schemas.CheckpointInput{TaskFields: schemas.TaskFields{Pending: []string{step}}}
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			if call == 1 {
				time.AfterFunc(time.Duration(round)*200*time.Microsecond, func() { client.Server.Kill(); cancel() })
			}
			_, err := client.Try(ctx, "checkpoint", input, new(schemas.CheckpointResult))
			cancel()
			if err != nil {
				break
			}
			acknowledged = append(acknowledged, step)
		}
	}
	expectSound(t, repo, "Faults: 0. Warnings: 0.")

	repo.Git("clean", "-fdxq")
	repo.Cairn("restore")
	restored := repo.Read(refundsFile)
	if at := slices.IndexFunc(acknowledged, func(step string) bool { return !strings.Contains(restored, `"`+step+`"`) }); at >= 0 || len(acknowledged) < 12 {
		t.Errorf("entry %d of %q is not in\n%s", at, acknowledged, restored)
	}
}
