package claims

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/disk"
)

// maxRaces bounds the retries when other clones change a lease between our read and our swap.
const maxRaces = 8

// Finish is the action of a caller who closed the task. It ends any lease that the caller may work under.
const Finish = "finish"

// Request is a change to one task's lease.
type Request struct {
	TaskID string
	Agent  Agent
	Action string        // one of schemas' Claim constants, Finish, or "" to renew
	Length time.Duration // zero keeps that of the caller's lease, or takes the default
}

// Outcome is where a request left the lease.
type Outcome struct {
	// Claim is nil when nobody holds the task. After a renewal it may be someone else's.
	Claim *schemas.Claim
	// Displaced names the holder who lost a live lease, which the task must record.
	Displaced string
	Released  bool
	// Doubt says who may not have heard of the change.
	Doubt string
}

// Change carries out a request. A lease in the way gives a *schemas.HeldError, except to a renewal.
func (b *Book) Change(ctx context.Context, request Request) (Outcome, error) {
	// Most checkpoints have no lease to renew, and need no lock to find that out.
	if request.Action == "" || request.Action == schemas.ClaimRelease {
		if row, outcome, err := b.decide(b.read(ctx), request); row == nil {
			return outcome, err
		}
	}
	unlock, err := b.lock(ctx)
	if err == nil {
		defer unlock()
	} else if !readOnly(err) {
		return Outcome{}, fmt.Errorf("cannot lock the claims: %s", disk.Cause(err))
	}
	locked := err == nil
	for range maxRaces {
		v := b.read(ctx)
		row, outcome, err := b.decide(v, request)
		if row == nil {
			return outcome, err
		}
		if rival := v.shared[request.TaskID]; !locked && rival.live(b.Now()) && rival.WorktreeID != b.Worktree.ID {
			return Outcome{}, errors.New("cannot take the claim over, because the git folder is read-only here: run this outside the sandbox, or use checkpoint through the MCP server")
		}
		if locked && request.Agent.Connected && row.AgentID == request.Agent.ID {
			row.Process = announce(b.Shared)
		}
		if v.mirrors.publish(ctx, request.TaskID, row) != nil {
			continue
		}
		if err := b.save(v, request.TaskID, row, locked); err != nil {
			return Outcome{}, fmt.Errorf("cannot save the claim: %s", disk.Cause(err))
		}
		outcome.Doubt = row.doubt
		outcome.Released = row.Released
		if !row.Released {
			outcome.Claim = b.describe(request.TaskID, row, request.Agent.ID)
		}
		return outcome, nil
	}
	return Outcome{}, errRaced
}

// decide gives the row to write, or nil and the final answer.
func (b *Book) decide(v view, request Request) (*lease, Outcome, error) {
	now := b.Now()
	own := v.local(request.TaskID, now)
	held := v.current(request.TaskID, now)
	if held == nil {
		lapsed := own != nil && !own.Released && now.Sub(own.Ends) < memory && b.relationTo(own, request.Agent.ID) == holder
		switch {
		case lapsed && (request.Action == schemas.ClaimRelease || request.Action == Finish):
			return released(own, now), Outcome{}, nil
		case lapsed:
			return b.grant(request, own, own.Length), Outcome{}, nil
		case request.Action == schemas.ClaimTake || request.Action == schemas.ClaimTakeover:
			return b.grant(request, own, 0), Outcome{}, nil
		}
		return nil, Outcome{}, nil
	}

	standing := b.relationTo(held, request.Agent.ID)
	switch {
	case request.Action == schemas.ClaimRelease:
		if standing >= worktreeLease {
			return released(held, now), Outcome{}, nil
		}
	case request.Action == Finish:
		if standing >= unnamedCaller {
			return released(held, now), Outcome{}, nil
		}
	case standing == holder:
		return b.grant(request, own, held.Length), Outcome{}, nil
	case standing == holderEnded && request.Agent.ID != "":
		return b.grant(request, own, held.Length), Outcome{Displaced: held.Holder + " (ended)"}, nil
	case request.Action == schemas.ClaimTakeover:
		return b.grant(request, own, 0), Outcome{Displaced: held.Holder}, nil
	case request.Action == "" && standing >= unnamedCaller:
		renewed := *held
		renewed.Length = cmp.Or(request.Length, held.Length)
		renewed.Renewed = now
		renewed.Ends = now.Add(renewed.Length)
		renewed.Branch = b.Worktree.Branch
		renewed.doubt = ""
		return &renewed, Outcome{}, nil
	case request.Action == "":
		return nil, Outcome{Claim: b.describe(request.TaskID, held, request.Agent.ID)}, nil
	}
	return nil, Outcome{}, &schemas.HeldError{Claim: *b.describe(request.TaskID, held, request.Agent.ID)}
}

func (b *Book) grant(request Request, previous *lease, usual time.Duration) *lease {
	now := b.Now()
	length := cmp.Or(request.Length, usual, schemas.DefaultLease)
	row := &lease{
		Token: rand.Text(), WorktreeID: b.Worktree.ID, AgentID: request.Agent.ID,
		Holder:   plain.Cut(plain.Line(request.Agent.Label), maxLabel/2) + " in " + plain.Cut(plain.Line(b.Worktree.Name), maxLabel/3),
		Worktree: b.Worktree.Name, Branch: b.Worktree.Branch, Length: length, Renewed: now, Ends: now.Add(length),
	}
	if previous != nil {
		row.Token = previous.Token
	}
	return row
}

func released(l *lease, now time.Time) *lease {
	row := *l
	row.Released = true
	row.Renewed = now
	row.doubt = ""
	return &row
}

func (b *Book) lock(ctx context.Context) (unlock func(), err error) {
	if err := disk.MakeDir(b.Shared); err != nil {
		return nil, err
	}
	// A lock can be taken on a file that is only readable, so it would not show that the table can be saved.
	path := filepath.Join(b.Shared, lockFile)
	if stamp, err := disk.Lstat(path); err == nil && !stamp.Mode.IsRegular() {
		return nil, disk.ErrNotRegular
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return nil, err
	}
	_ = file.Close()
	return disk.Lock(ctx, path)
}

func readOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}

// save writes the row to the shared table, or to the private one when that cannot be written.
func (b *Book) save(v view, taskID string, row *lease, locked bool) error {
	now := b.Now()
	err := fs.ErrPermission
	if locked {
		kept := row
		// A release that Redis missed stays as a row, by which the clone knows its mirror for a dead one.
		if row.Released && row.doubt == "" {
			kept = nil
		}
		err = v.shared.put(b.Shared, taskID, kept, now)
	}
	switch {
	case readOnly(err) && b.Private != b.Shared:
		row.doubt = privateDoubt
		return v.private.put(b.Private, taskID, row, now)
	case err == nil && v.private[taskID] != nil:
		return v.private.put(b.Private, taskID, nil, now)
	}
	return err
}
