//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

// repoWithCheck approves one check that runs a script, which may write to $SCRATCH.
func repoWithCheck(t *testing.T, script, settings string) (repo *cairntest.Repo, scratch string) {
	scratch = t.TempDir()
	repo = cairntest.NewRepo(t, "input.txt", "one",
		".cairn/contract/unit.md", fmt.Sprintf("---\nkind: check\nrun: [sh, -c, %q]\ninputs: [input.txt]\nenv: {SCRATCH: %q}\n%s\n---\n", script, scratch, settings))
	repo.Cairn("approve", "--all", "--yes")
	return repo, scratch
}

// spawnHelpers starts a child, one that ignores SIGTERM and, where there is setsid, an orphan in a session of its own.
const spawnHelpers = `cd $SCRATCH; sleep 600 & echo $! >> pids; (trap '' TERM; exec sleep 600) & echo $! >> pids
if command -v setsid; then (setsid env -i sleep 600 & echo $! >> pids); fi; echo $$ >> pids; touch ready; `

func requireNothingLeft(t *testing.T, repo *cairntest.Repo, scratch string) {
	t.Helper()
	pids, _ := os.ReadFile(filepath.Join(scratch, "pids"))
	for _, field := range strings.Fields(string(pids)) {
		if pid, _ := strconv.Atoi(field); syscall.Kill(pid, 0) == nil {
			_ = syscall.Kill(pid, syscall.SIGKILL)
			t.Errorf("process %d outlived the check", pid)
		}
	}
	if out := cairntest.Call[schemas.CacheLookupResult](repo, "cache-lookup", schemas.CacheLookupInput{Check: "unit"}); out.Status != schemas.CacheMiss {
		t.Errorf("it left an entry: %+v", out)
	}
}

func TestEachBadEndingHasItsReasonAndLeavesNothing(t *testing.T) {
	t.Parallel()
	for reason, c := range map[string]struct{ script, settings string }{
		schemas.ReasonTimeout:           {spawnHelpers + "wait", "timeout: 1s"},
		schemas.ReasonOutputLimit:       {spawnHelpers + "yes", "maxOutputMegabytes: 2"},
		schemas.ReasonSignal:            {spawnHelpers + "kill -KILL $$", "expect: failure"},
		schemas.ReasonStartFailed:       {"true", "dir: missing"},
		schemas.ReasonUnexpectedSuccess: {"true", "expect: failure"},
		schemas.ReasonFragmentMissing:   {"echo 0 tests", "output: all passed"},
	} {
		t.Run(reason, func(t *testing.T) {
			t.Parallel()
			repo, scratch := repoWithCheck(t, c.script, c.settings)
			result := repo.Run("", "check", "--json")
			var summary struct{ Results []schemas.Observation }
			if err := json.Unmarshal([]byte(result.Stdout), &summary); err != nil || result.Exit != 1 || summary.Results[0].Reason != reason {
				t.Fatalf("exit %d: %.2000s", result.Exit, result.Stderr)
			}
			if len(result.Stdout) > 100<<10 {
				t.Errorf("it printed %d bytes", len(result.Stdout))
			}
			requireNothingLeft(t, repo, scratch)
		})
	}
}

func TestAMissingCommandIsNotAFailure(t *testing.T) {
	t.Parallel()
	result := cairntest.NewRepo(t).Run("", "run", "--", "no-such-program")
	if result.Exit != 1 || !strings.Contains(result.Stderr, `command-start-failed): "no-such-program" is not on PATH`) {
		t.Fatalf("%+v", result)
	}
}

func TestAnInterruptEndsTheWholeTree(t *testing.T) {
	t.Parallel()
	repo, scratch := repoWithCheck(t, spawnHelpers+"wait", "")
	var out strings.Builder
	command := repo.Command(cairntest.Binary(), "check")
	command.Stdout = &out
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		if _, err := os.Stat(filepath.Join(scratch, "ready")); err == nil {
			break
		}
	}
	_ = command.Process.Signal(os.Interrupt)
	_ = command.Wait()
	if command.ProcessState.ExitCode() != 130 || !strings.Contains(out.String(), schemas.ReasonCancelled) {
		t.Errorf("%v: %s", command.ProcessState, out.String())
	}
	requireNothingLeft(t, repo, scratch)
}

func TestAFragmentIsFoundBeforeTheKeptOutput(t *testing.T) {
	t.Parallel()
	repo, _ := repoWithCheck(t, "printf all; sleep 0.05; echo ' passed'; seq 200000", "output: all passed")
	if out := repo.Cairn("check"); !strings.Contains(out, "| 200000") {
		t.Fatal(out)
	}
}

func TestProcessesOfTwoWorktreesRunACheckOnce(t *testing.T) {
	t.Parallel()
	repo, scratch := repoWithCheck(t, "echo ran >> $SCRATCH/runs; sleep 0.3", "")
	repo.Commit("Approve")
	side := filepath.Join(t.TempDir(), "side")
	repo.Git("worktree", "add", "--quiet", side)
	var group sync.WaitGroup
	for _, project := range []string{repo.Dir, repo.Dir, side, side} {
		group.Go(func() {
			if result := repo.Run("", "check", "--project", project); result.Exit != 0 {
				t.Errorf("%+v", result)
			}
		})
	}
	group.Wait()
	if runs, _ := os.ReadFile(filepath.Join(scratch, "runs")); string(runs) != "ran\n" {
		t.Fatalf("runs: %q", runs)
	}
}
