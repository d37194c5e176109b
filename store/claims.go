package store

import (
	"context"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/claims"
	"github.com/cairn/cairn/store/internal/remote"
)

// Remote is the project's part of the team's Redis, or nil when none is configured.
func (s *Snapshot) Remote() *remote.Client {
	client := remote.FromEnv()
	if client == nil {
		return nil
	}
	var projectID string
	if project := s.Setup().Project; project != nil {
		projectID = project.ProjectID
	}
	if !s.p.Repo.Exists() { // Then the shared folder is among the project's files, where a symlink may stand.
		return client.For(projectID, "")
	}
	return client.For(projectID, s.p.Shared())
}

func (s *Snapshot) claimBook() *claims.Book {
	return &claims.Book{
		Shared: s.p.Shared(), Private: s.p.Local(), Remote: s.Remote(), Now: time.Now,
		Worktree: claims.Worktree{ID: s.p.Repo.WorktreeID(), Name: s.p.Repo.Name()},
	}
}

// Claims gives the live leases of all worktrees and, with Redis, of all machines, in order of task.
func (s *Snapshot) Claims(agent string) []schemas.Claim {
	live, known := s.claims[agent]
	if !known {
		if s.claims == nil {
			s.claims = map[string][]schemas.Claim{}
		}
		live = s.claimBook().List(context.Background(), agent)
		s.claims[agent] = live
	}
	return live
}

// ChangeClaim takes, renews or releases a lease. One in the way gives a *schemas.HeldError.
func (tx *Tx) ChangeClaim(ctx context.Context, request claims.Request) (claims.Outcome, error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockWait)
	defer cancel()
	clear(tx.claims)
	book := tx.claimBook()
	book.Worktree.Branch = tx.Git().Branch
	return book.Change(ctx, request)
}
