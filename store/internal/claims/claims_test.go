package claims

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/remote"
	"github.com/cairn/cairn/store/storetest/redistest"
)

var (
	shell = Agent{Label: "command line"}
	ann   = Agent{ID: "a", Label: "a", Connected: true}
	bob   = Agent{ID: "b", Label: "b", Connected: true}
)

func worktree(t testing.TB, shared, name string) *Book {
	// Windows cannot delete the folder while this process holds its lock there.
	t.Cleanup(func() {
		presences.Lock()
		defer presences.Unlock()
		own, found := presences.byDir[shared]
		if found {
			_ = own.lock.Close()
		}
	})
	return &Book{Shared: shared, Private: t.TempDir(), Worktree: Worktree{ID: name, Name: name}, Now: time.Now}
}

func clone(t *testing.T, url string) *Book {
	book := worktree(t, t.TempDir(), "main")
	book.Remote = remote.New(remote.Config{URL: url, Timeout: "20s"}).For("project", "")
	return book
}

func do(t *testing.T, book *Book, agent Agent, action string) Outcome {
	t.Helper()
	outcome, err := book.Change(t.Context(), Request{TaskID: "task", Agent: agent, Action: action})
	if err != nil {
		t.Fatalf("%s by %s: %v", action, agent.Label, err)
	}
	return outcome
}

func refused(t *testing.T, book *Book, agent Agent, action string) schemas.Claim {
	t.Helper()
	_, err := book.Change(t.Context(), Request{TaskID: "task", Agent: agent, Action: action})
	held, ok := errors.AsType[*schemas.HeldError](err)
	if !ok {
		t.Fatalf("%s by %s was not refused: %v", action, agent.Label, err)
	}
	return held.Claim
}

func expect(t *testing.T, holds bool, what string) {
	t.Helper()
	if !holds {
		t.Fatal("not true: " + what)
	}
}

func later(book *Book, by time.Duration) { book.Now = func() time.Time { return time.Now().Add(by) } }

func TestACommandLineClaimIsTheWorktrees(t *testing.T) {
	shared := t.TempDir()
	here := worktree(t, shared, "here")
	there := worktree(t, shared, "there")
	first := do(t, here, shell, schemas.ClaimTake).Claim
	expect(t, refused(t, here, shell, schemas.ClaimTake).Mine, "a second taker is told that it may be the first")
	expect(t, !refused(t, there, shell, schemas.ClaimRelease).Here, "another worktree cannot release it")
	later(here, time.Minute)
	renewed := do(t, here, ann, "").Claim
	expect(t, renewed.Mine && renewed.ExpiresAt.After(first.ExpiresAt), "an agent of the worktree renews it")
	expect(t, do(t, here, shell, schemas.ClaimRelease).Released && here.List(t.Context(), "") == nil, "the command line still releases it")
}

func TestTwoConnectionsAreTwoAgentsUntilOneEnds(t *testing.T) {
	book := worktree(t, t.TempDir(), "here")
	do(t, book, ann, schemas.ClaimTake)
	expect(t, do(t, book, ann, schemas.ClaimTake).Displaced == "", "the holder may take it again")
	claim := refused(t, book, bob, schemas.ClaimTake)
	expect(t, claim.Here && !claim.Mine && !do(t, book, bob, "").Claim.Mine, "the second agent is held")
	expect(t, do(t, book, shell, "").Claim.Mine, "the agent's shell works under it")
	refused(t, book, shell, schemas.ClaimRelease)

	_ = presences.byDir[book.Shared].lock.Close() // as the kernel does when the process ends
	expect(t, book.List(t.Context(), bob.ID)[0].Mine, "a restarted server is not locked out")
	expect(t, do(t, book, bob, "").Displaced == "a in here (ended)", "the succession is reported")
	refused(t, book, ann, schemas.ClaimTake)
}

func TestExpiryAndTakeover(t *testing.T) {
	shared := t.TempDir()
	here := worktree(t, shared, "here")
	there := worktree(t, shared, "there")
	do(t, here, ann, schemas.ClaimTake)
	expect(t, !refused(t, there, ann, schemas.ClaimTake).Mine, "one connection in two worktrees is two holders")
	expect(t, do(t, there, bob, schemas.ClaimTakeover).Displaced == "a in here", "a takeover names the loser")
	expect(t, !do(t, here, ann, "").Claim.Mine, "the loser learns of it")

	later(there, time.Hour)
	expect(t, there.List(t.Context(), bob.ID) == nil && do(t, there, shell, "").Claim == nil, "it runs out")
	expect(t, do(t, there, bob, "").Claim.Mine, "a slow holder goes on")
	later(here, 2*time.Hour)
	expect(t, do(t, here, ann, schemas.ClaimTake).Displaced == "", "a lease that ran out is free")
}

func TestADamagedTableIsMended(t *testing.T) {
	for _, damage := range []string{"{", `{"task":null}`, "[1]"} {
		book := worktree(t, t.TempDir(), "here")
		if err := os.WriteFile(filepath.Join(book.Shared, tableFile), []byte(damage), 0o666); err != nil {
			t.Fatal(err)
		}
		expect(t, book.List(t.Context(), "") == nil && do(t, book, ann, schemas.ClaimTake).Claim.Mine, damage)
	}
}

func TestAReadOnlyGitFolderLeavesItUnconfirmed(t *testing.T) {
	shared := t.TempDir()
	if os.Chmod(shared, 0o555) != nil || os.Mkdir(filepath.Join(shared, "probe"), 0o777) == nil {
		t.Skip("this user can write to a read-only folder")
	}
	here := worktree(t, shared, "here")
	there := worktree(t, shared, "there")
	expect(t, do(t, here, shell, schemas.ClaimTake).Claim.Unconfirmed, "it says so")
	expect(t, refused(t, here, shell, schemas.ClaimTake).Unconfirmed, "it still excludes others in the worktree")
	_ = os.Chmod(shared, 0o755)
	expect(t, !do(t, here, shell, "").Claim.Unconfirmed, "the next renewal confirms it")
	refused(t, there, shell, schemas.ClaimTake)
}

func TestOneOfSixteenClonesWins(t *testing.T) {
	url := redistest.Start(t).URL()
	var winners atomic.Int32
	var group sync.WaitGroup
	for i := range 16 {
		book := clone(t, url)
		group.Go(func() {
			outcome, err := book.Change(t.Context(), Request{TaskID: "task", Agent: Agent{Label: fmt.Sprint(i)}, Action: schemas.ClaimTake})
			if _, held := errors.AsType[*schemas.HeldError](err); err == nil && !outcome.Claim.Unconfirmed {
				winners.Add(1)
			} else if !held {
				t.Errorf("got %+v, %v", outcome.Claim, err)
			}
		})
	}
	group.Wait()
	expect(t, winners.Load() == 1, "one winner")
}

func TestClaimsMadeWhileRedisIsDownAreSettledLater(t *testing.T) {
	server := redistest.Start(t)
	one := clone(t, server.URL())
	two := clone(t, server.URL())
	server.Stop()
	expect(t, do(t, one, ann, schemas.ClaimTake).Claim.Unconfirmed && do(t, two, ann, schemas.ClaimTake).Claim.Unconfirmed, "both are unconfirmed")
	server.Restart(t)
	expect(t, one.List(t.Context(), ann.ID)[0].Unconfirmed, "a read confirms nothing")
	expect(t, !do(t, two, ann, "").Claim.Unconfirmed, "the first renewal wins")
	expect(t, !do(t, one, ann, "").Claim.Here, "the other learns that it lost")

	reachable := two.Remote
	two.Remote = remote.New(remote.Config{URL: redistest.Silent(t), Timeout: "10ms"}).For("project", "")
	expect(t, do(t, two, ann, schemas.ClaimRelease).Doubt != "", "a release that Redis missed says so")
	two.Remote = reachable
	expect(t, two.List(t.Context(), ann.ID) == nil && do(t, two, bob, schemas.ClaimTake).Claim.Mine, "the clone is not held by its own stale mirror")
	expect(t, do(t, one, ann, schemas.ClaimTakeover).Displaced != "" && !two.List(t.Context(), bob.ID)[0].Mine, "a takeover crosses machines")
}

func BenchmarkListWithNoClaims(b *testing.B) {
	book := worktree(b, b.TempDir(), "here")
	for b.Loop() {
		book.List(b.Context(), "")
	}
}
