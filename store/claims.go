package store

import (
	"context"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/claims"
	"github.com/cairn/cairn/store/internal/remote"
)

// Team is what other agents, worktrees and machines hold: claims, and their versions of tasks.
type Team struct {
	view
	claims map[string][]schemas.Claim // by agent
}

// ClaimRequest asks to take, renew or release a lease.
type ClaimRequest = claims.Request

// ClaimOutcome is what became of a ClaimRequest.
type ClaimOutcome = claims.Outcome

// Claimant is who asks for a lease.
type Claimant = claims.Agent

// ClaimFinish is the action that ends a lease because its task is closed.
const ClaimFinish = claims.Finish

// Remote is the project's part of the team's Redis, or nil when none is configured.
func (v *Team) Remote() *remote.Client {
	client := remote.FromEnv()
	if client == nil {
		return nil
	}
	if !v.p.repo.Exists() { // Then the shared folder is among the project's files, where a symlink may stand.
		return client.For(v.s.projectID(), "")
	}
	return client.For(v.s.projectID(), v.p.Shared())
}

func (v *Team) claimBook() *claims.Book {
	return &claims.Book{
		Shared: v.p.Shared(), Private: v.p.Local(), Remote: v.Remote(), Now: time.Now,
		Worktree: claims.Worktree{ID: v.p.repo.WorktreeID(), Name: v.p.repo.Name()},
	}
}

// Claims gives the live leases of all worktrees and, with Redis, of all machines, in order of task.
func (v *Team) Claims(agent string) []schemas.Claim {
	live, known := v.claims[agent]
	if !known {
		live = v.claimBook().List(context.Background(), agent)
		v.claims[agent] = live
	}
	return live
}

// ChangeClaim takes, renews or releases a lease. One in the way gives a *schemas.HeldError.
func (tx *Tx) ChangeClaim(ctx context.Context, request claims.Request) (claims.Outcome, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockWait)
	defer cancel()
	clear(tx.Team.claims)
	book := tx.Team.claimBook()
	book.Worktree.Branch = tx.Git().Branch
	return book.Change(ctx, request)
}
