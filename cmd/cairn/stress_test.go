package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cairn/cairn/cmd/internal/cairntest"
	"github.com/cairn/cairn/schemas"
)

var (
	stressFull = flag.Bool("stress.full", false, "run the stress test with 32 processes, 20,000 calls and 200 kills")
	stressSeed = flag.Uint64("stress.seed", 1, "seed of the stress test's calls and kills")
)

var stressTasks = []string{"a", "b", "c", "d"}

// TestStress has servers in four worktrees make mixed calls while some are killed.
// Every acknowledged write must be there, and no task may ever have two holders.
func TestStress(t *testing.T) {
	processes := 12
	calls := 600
	kills := 20
	if *stressFull {
		processes = 32
		calls = 20_000
		kills = 200
	}
	repo := teamRepo(t, stressTasks...)
	worktrees := []*cairntest.Repo{repo}
	for range 3 {
		worktrees = append(worktrees, checkoutOf(repo, "worktree", "add", "--detach"))
	}
	book := &stressLedger{t: t, holders: map[string]*stressProcess{}, revisions: map[string]bool{}}
	doomed := map[int]bool{}
	for _, call := range rand.New(rand.NewPCG(*stressSeed, 0)).Perm(calls)[:kills] {
		doomed[call] = true
	}

	var next atomic.Int64
	var group sync.WaitGroup
	for slot := range processes {
		group.Go(func() {
			random := rand.New(rand.NewPCG(*stressSeed, uint64(slot+1)))
			var p *stressProcess
			for call := int(next.Add(1)) - 1; call < calls && !t.Failed(); call = int(next.Add(1)) - 1 {
				if p == nil || p.killed.Load() {
					worktree := worktrees[slot%len(worktrees)]
					p = &stressProcess{book: book, repo: worktree, client: worktree.Serve(), random: random, pace: time.Millisecond}
				}
				p.run(call, doomed[call])
			}
		})
	}
	group.Wait()

	for _, check := range book.acknowledged {
		check()
	}
	for _, worktree := range worktrees {
		worktree.Cairn("doctor")
		for line := range strings.Lines(worktree.Git("status", "--porcelain", "--untracked-files=all")) {
			if _, isRecord := schemas.RefOf(strings.TrimPrefix(strings.TrimSpace(line[3:]), schemas.Folder+"/")); !isRecord {
				t.Errorf("left behind: %s", line)
			}
		}
	}
	t.Logf("%d processes, %d calls, %d kills (%d cut a call short), %d acknowledged writes, %d claims won, %d refused",
		processes, calls, kills, book.interrupted, len(book.acknowledged), book.won, book.refused)
	if book.won == 0 || book.refused == 0 || len(book.acknowledged) == 0 {
		t.Error("the run exercised too little")
	}
}

// stressLedger is what the servers have promised.
type stressLedger struct {
	t *testing.T
	sync.Mutex
	holders                   map[string]*stressProcess // from an acknowledged claim until just before its release
	revisions                 map[string]bool
	acknowledged              []func()
	won, refused, interrupted int
}

type stressProcess struct {
	book    *stressLedger
	repo    *cairntest.Repo
	client  *cairntest.Client
	random  *rand.Rand
	ctx     context.Context
	pace    time.Duration // how long its last call took
	holding string
	killed  atomic.Bool // set before the signal is sent
}

// run makes one call. A doomed one is killed at a random moment of it.
func (p *stressProcess) run(call int, doomed bool) {
	var cancel context.CancelFunc
	p.ctx, cancel = context.WithCancel(p.book.t.Context())
	defer cancel()
	var killing sync.WaitGroup
	defer killing.Wait()
	if doomed {
		delay := time.Duration(p.random.Int64N(int64(p.pace) + 1))
		killing.Go(func() {
			time.Sleep(delay)
			p.killed.Store(true)
			p.client.Server.Kill()
			cancel()
		})
	}

	start := time.Now()
	task := stressTasks[p.random.IntN(len(stressTasks))]
	text := fmt.Sprintf("Entry %d of the run", call)
	switch roll := p.random.IntN(100); {
	case roll < 25:
		p.checkpoint(task, text)
	case roll < 35:
		p.note(schemas.KindNote, "learn", schemas.LearnInput{Statement: text, Paths: []string{"a.txt"}}, text)
	case roll < 40:
		p.note(schemas.KindDeadend, "deadend", schemas.DeadendInput{Attempt: text, Reason: "It failed"}, text)
	case roll < 65:
		p.claimOrRelease(task)
	case roll < 77:
		p.call("brief", schemas.BriefInput{TaskID: task}, nil)
	case roll < 89:
		p.call("recall", schemas.RecallInput{Query: fmt.Sprint(p.random.IntN(call + 1))}, nil)
	default:
		p.call("handoff", schemas.HandoffInput{TaskID: task}, nil)
	}
	p.pace = time.Since(start)
}

// call reports whether the call was acknowledged. Only a kill excuses a failure.
func (p *stressProcess) call(tool string, input, out any) bool {
	_, err := p.client.Try(p.ctx, tool, input, out)
	if err != nil && !p.killed.Load() {
		p.book.t.Errorf("%s %+v: %v", tool, input, err)
	}
	if err != nil {
		p.book.Lock()
		defer p.book.Unlock()
		p.book.interrupted++
	}
	return err == nil
}

func (p *stressProcess) checkpoint(task, text string) {
	var result schemas.CheckpointResult
	if !p.call("checkpoint", schemas.CheckpointInput{TaskFields: schemas.TaskFields{TaskID: task, Completed: []string{text}}}, &result) {
		return
	}
	p.book.Lock()
	defer p.book.Unlock()
	revision := fmt.Sprint(p.repo.Dir, task, result.Revision)
	if result.Status != schemas.Saved || p.book.revisions[revision] {
		p.book.t.Errorf("%q did not get a revision of its own: %+v", text, result)
	}
	p.book.revisions[revision] = true
	p.book.acknowledged = append(p.book.acknowledged, func() {
		var saved struct{ Completed []string }
		if err := json.Unmarshal([]byte(p.repo.Read(schemas.KindTask.Path(task))), &saved); err != nil || !slices.Contains(saved.Completed, text) {
			p.book.t.Errorf("%q is lost from task %s: %v", text, task, err)
		}
	})
}

func (p *stressProcess) note(kind schemas.Kind, tool string, input any, text string) {
	var result schemas.LearnResult
	if !p.call(tool, input, &result) {
		return
	}
	p.book.Lock()
	defer p.book.Unlock()
	p.book.acknowledged = append(p.book.acknowledged, func() {
		if !strings.Contains(p.repo.Read(kind.Path(result.ID)), text) {
			p.book.t.Errorf("%q is lost from %s", text, result.ID)
		}
	})
}

func (p *stressProcess) claimOrRelease(task string) {
	var result schemas.CheckpointResult
	ask := func(task, action string) bool {
		return p.call("checkpoint", schemas.CheckpointInput{TaskFields: schemas.TaskFields{TaskID: task}, Claim: action}, &result)
	}
	if task := p.holding; task != "" {
		p.book.Lock()
		if p.book.holders[task] == p {
			delete(p.book.holders, task)
		}
		p.book.Unlock()
		p.holding = ""
		if ask(task, schemas.ClaimRelease) && result.Status == schemas.Conflict {
			p.book.t.Errorf("task %s was taken from its live holder: %+v", task, result.Claim)
		}
		return
	}
	if !ask(task, schemas.ClaimTake) {
		return
	}
	p.book.Lock()
	defer p.book.Unlock()
	switch holder := p.book.holders[task]; {
	case result.Status == schemas.Conflict:
		p.book.refused++
	case p.killed.Load(): // The next holder may have been heard from already.
	case holder != nil && (!holder.killed.Load() || holder.repo != p.repo): // Only its own worktree inherits from a dead holder.
		p.book.t.Errorf("task %s has two holders, in %s and %s", task, holder.repo.Dir, p.repo.Dir)
	default:
		p.book.holders[task], p.holding = p, task
		p.book.won++
	}
}
