package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cairn/cairn/cmd/internal/cairntest"
)

func TestKillingCairnEndsTheCommandsChildren(t *testing.T) {
	t.Parallel()
	// The pipe fills first, so the child starts only once Cairn is reading.
	repo, scratch := repoWithCheck(t, "cd $SCRATCH; seq 100000; sleep 600 & echo $! > new; mv new pid; wait", "")
	command := repo.Command(cairntest.Binary(), "check")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	soon := func(holds func() bool) bool {
		for deadline := time.Now().Add(time.Minute); !holds() && time.Now().Before(deadline); {
			time.Sleep(5 * time.Millisecond)
		}
		return holds()
	}
	var child int
	started := soon(func() bool {
		text, _ := os.ReadFile(filepath.Join(scratch, "pid"))
		child, _ = strconv.Atoi(strings.TrimSpace(string(text)))
		return child > 0
	})
	_ = command.Process.Kill()
	_ = command.Wait()
	if !started {
		t.Fatal("the check never started")
	}
	if !soon(func() bool {
		stat, err := os.ReadFile(fmt.Sprintf("/proc/%d/stat", child))
		return err != nil || strings.Contains(string(stat), ") Z ")
	}) {
		_ = syscall.Kill(child, syscall.SIGKILL)
		t.Fatalf("process %d outlived Cairn", child)
	}
}
