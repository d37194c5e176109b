package main

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/storetest/redistest"
)

// teamRepo is a project that is set up and has these tasks committed, ready to implement.
func teamRepo(t *testing.T, tasks ...string) *cairntest.Repo {
	repo := cairntest.NewRepo(t, "a.txt", "a\n")
	repo.Cairn("init")
	for _, id := range tasks {
		repo.Cairn("checkpoint", "--task-id", id, "--title", "Task "+id, "--requirements", `{"text":"Do it"}`, "--write-targets", `{"path":"`+id+`.go","operation":"create"}`)
	}
	repo.Commit("Add tasks")
	return repo
}

// checkoutOf runs a git command that ends in a new folder, and gives the repository there.
func checkoutOf(repo *cairntest.Repo, args ...string) *cairntest.Repo {
	other := *repo
	other.Dir = filepath.Join(repo.T.TempDir(), "checkout")
	repo.Git(append(args, other.Dir)...)
	return &other
}

func withRedis(repo *cairntest.Repo, url string, settings ...string) *cairntest.Repo {
	connected := *repo
	connected.Env = slices.Concat(repo.Env, []string{"CAIRN_REDIS_URL=" + url, "CAIRN_REDIS_TIMEOUT=20s"}, settings)
	return &connected
}

func wantOutput(t *testing.T, result cairntest.Result, exit int, fragment string) {
	t.Helper()
	if result.Exit != exit || !strings.Contains(result.Stdout+result.Stderr, fragment) {
		t.Fatalf("want exit %d and %q, got %+v", exit, fragment, result)
	}
}

// raceClaims starts 16 processes over the repositories, and gives the output of those that won.
func raceClaims(t *testing.T, repos []*cairntest.Repo, args ...string) (wins []string) {
	results := make([]cairntest.Result, 16)
	var group sync.WaitGroup
	for i := range results {
		group.Go(func() { results[i] = repos[i%len(repos)].Run("", append([]string{"claim"}, args...)...) })
	}
	group.Wait()
	for _, result := range results {
		if result.Exit > 1 || strings.Contains(result.Stdout, "unconfirmed") {
			t.Errorf("got %+v", result)
		}
		if result.Exit == 0 {
			wins = append(wins, result.Stdout)
		}
	}
	return wins
}

func TestOneOfSixteenRacingClaimsWins(t *testing.T) {
	t.Parallel()
	repo := teamRepo(t, "a", "b", "c", "d", "e")
	worktrees := []*cairntest.Repo{repo, checkoutOf(repo, "worktree", "add", "--detach"), checkoutOf(repo, "worktree", "add", "--detach")}
	if wins := raceClaims(t, worktrees[:1], "a"); len(wins) != 1 {
		t.Errorf("in one worktree: %q", wins)
	}
	if wins := raceClaims(t, worktrees, "b"); len(wins) != 1 {
		t.Errorf("across worktrees: %q", wins)
	}
	if wins := raceClaims(t, worktrees, "--next"); len(wins) != 3 {
		t.Errorf("for the three tasks left: %q", wins)
	}
}

func TestOneOfSixteenClaimsWinsAcrossClones(t *testing.T) {
	t.Parallel()
	url := redistest.Start(t).URL()
	repo := withRedis(teamRepo(t, "a"), url)
	clones := []*cairntest.Repo{repo, checkoutOf(repo, "clone", "."), checkoutOf(repo, "clone", "."), checkoutOf(repo, "clone", ".")}
	if wins := raceClaims(t, clones, "a"); len(wins) != 1 {
		t.Errorf("got %q", wins)
	}
	wantOutput(t, checkoutOf(repo, "clone", ".").Run("", "handoff", "--json"), 1, `"taskStatus": "awaiting"`)
	wantOutput(t, withRedis(teamRepo(t, "a"), url).Run("", "claim", "a"), 0, "Claimed a") // another project
}

func TestTwoServersInOneWorktreeAreTwoAgents(t *testing.T) {
	t.Parallel()
	repo := teamRepo(t, "a")
	first := repo.Serve()
	second := repo.Serve()
	claim := func(c *cairntest.Client, action string) schemas.CheckpointResult {
		return cairntest.Tool[schemas.CheckpointResult](c, "checkpoint", schemas.CheckpointInput{Claim: action})
	}
	status := func(c *cairntest.Client) schemas.TaskStatus {
		return cairntest.Tool[schemas.HandoffResult](c, "handoff", schemas.HandoffInput{}).TaskStatus
	}

	repo.Cairn("claim")
	if status(first) != schemas.ReadyToImplement || !claim(first, "").Claim.Mine {
		t.Fatal("an agent is locked out of what it claimed in its shell")
	}
	repo.Cairn("release")

	if !claim(first, schemas.ClaimTake).Claim.Mine || claim(second, schemas.ClaimTake).Status != schemas.Conflict {
		t.Fatal("the first server must win, and the second lose")
	}
	if status(first) != schemas.ReadyToImplement || status(second) != schemas.Awaiting {
		t.Fatal("the gate must hold the second server alone")
	}
	repo.Cairn("handoff")

	first.Server.Kill()
	wantOutput(t, checkoutOf(repo, "worktree", "add", "--detach").Run("", "claim"), 1, "is held by")
	restarted := repo.Serve()
	if status(restarted) != schemas.ReadyToImplement || !claim(restarted, "").Claim.Mine || status(second) != schemas.Awaiting {
		t.Fatal("the restarted server must inherit the claim")
	}
	if record := repo.Read(".cairn/tasks/a.json"); !strings.Contains(record, "(ended)") {
		t.Fatalf("the succession is not recorded:\n%s", record)
	}
}

func TestLocalWorkGoesOnWithoutRedis(t *testing.T) {
	t.Parallel()
	for name, url := range map[string]func(*testing.T) string{
		"stopped": func(t *testing.T) string {
			server := redistest.Start(t)
			server.Stop()
			return "redis://:sesame@" + server.Address
		},
		"silent":    func(t *testing.T) string { return redistest.Silent(t) },
		"malformed": func(*testing.T) string { return "redis:sesame" },
	} {
		t.Run(name, func(t *testing.T) {
			repo := withRedis(teamRepo(t, "a"), url(t), "CAIRN_REDIS_TIMEOUT=50ms")
			claimed := repo.Run("", "claim", "a")
			wantOutput(t, claimed, 0, "unconfirmed")
			if strings.Contains(claimed.Stdout+claimed.Stderr, "sesame") {
				t.Errorf("the password shows: %+v", claimed)
			}
			wantOutput(t, repo.Run("", "claim", "a"), 1, "is held by")
			wantOutput(t, repo.Run("", "checkpoint", "--progress", "Going on", "--json"), 0, `"unconfirmed": true`)
			wantOutput(t, repo.Run("", "brief"), 0, "Going on")
			wantOutput(t, repo.Run("", "handoff"), 0, "ready-to-implement")
			repo.Cairn("learn", "Amounts are cents")
			repo.Cairn("deadend", "--attempt", "Floats", "--reason", "They round")
			wantOutput(t, repo.Run("", "recall", "cents"), 0, "Amounts are cents")
			wantOutput(t, repo.Run("", "cache-lookup", "--namespace", "n", "--key", "k", "--json"), 1, `"status": "miss"`)
			wantOutput(t, repo.Run("", "run", "--inputs", "a.txt", "--", "git", "--version"), 0, "git version")
			wantOutput(t, repo.Run("", "release"), 0, "Released a")
		})
	}
}

func TestACheckThatOneCloneRanIsAHitInAnother(t *testing.T) {
	t.Parallel()
	server := redistest.Start(t)
	ci := withRedis(teamRepo(t, "a"), server.URL(), "CI=true")
	// The check leaves a tag behind, which shows whether it ran.
	ci.Write(".cairn/contract/unit.md", "---\nkind: check\nrun: [git, tag, --force, ran]\ninputs: [a.txt]\n---\nThe tests.\n")
	ci.Cairn("approve", "--all", "--yes")
	ci.Commit("Add a check")
	laptop := withRedis(checkoutOf(ci, "clone", "."), server.URL(), "CI=", "CAIRN_REDIS_READONLY=results")
	ran := func(repo *cairntest.Repo) bool { return repo.Git("tag") != "" }

	ci.Cairn("check")
	wantOutput(t, laptop.Run("", "check"), 0, "redis from CI")
	if !ran(ci) || ran(laptop) {
		t.Fatal("the check must run in the first clone alone")
	}

	laptop.Write("a.txt", "changed\n")
	ci.Write("a.txt", "changed\n")
	ci.Git("tag", "--delete", "ran")
	laptop.Cairn("check")
	ci.Cairn("check")
	if !ran(laptop) || !ran(ci) {
		t.Fatal("other inputs must miss, and a read-only clone must share nothing")
	}

	server.Stop()
	laptop.Write("a.txt", "changed again\n")
	wantOutput(t, laptop.Run("", "check"), 0, "passed")
}
