package main

import (
	"strings"
	"sync"
	"testing"
)

func TestRunsOfInitForAUserAtOnceLoseNothing(t *testing.T) {
	t.Parallel()
	home := newHome(t, ".claude.json", "{\"numStartups\": 4}\n", ".codex/config.toml", "model = 'm'\n")
	original := worktree(t, home.Dir)
	var runs sync.WaitGroup
	for client := range strings.FieldsSeq("claude codex gemini cursor claude codex gemini cursor") {
		runs.Go(func() {
			if result := home.Run("", "init", "--user", "--client", client); result.Exit != 0 {
				t.Errorf("%s: %+v", client, result)
			}
		})
	}
	runs.Wait()

	// Only a receipt that has every run's work can undo it all.
	home.Cairn("uninstall", "--user")
	sameTree(t, "after uninstall", worktree(t, home.Dir), original)
}
