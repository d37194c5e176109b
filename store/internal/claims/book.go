// Package claims keeps expiring leases on tasks.
//
// A clone's leases are in one table that its worktrees share. With Redis each is
// mirrored there, and another clone's lease in Redis outranks it. A worktree that
// cannot write the shared table keeps a private one, which ranks last.
package claims

import (
	"cmp"
	"context"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/remote"
)

// Book is a project's leases, as one worktree sees them during one call.
// Its changes must be made under the worktree's write lock, which guards the private table.
type Book struct {
	Shared   string // the folder that all worktrees share
	Private  string // this worktree's own folder; it may be the same
	Worktree Worktree
	Remote   *remote.Client // nil when nothing is shared between machines
	Now      func() time.Time
}

// Worktree is where a lease is taken.
type Worktree struct {
	ID     string // unique in the clone
	Name   string
	Branch string
}

// Agent is who asks. With no ID it is whoever uses the worktree's command line.
type Agent struct {
	ID    string
	Label string // for people
	// Connected says that the ID dies with this process, as that of an MCP connection does.
	Connected bool
}

// lease is a row of a table.
type lease struct {
	// Token stays the same while the task moves within a clone, so that the clone knows its own mirror in Redis.
	Token      string        `json:"token"`
	WorktreeID string        `json:"worktreeId"`
	AgentID    string        `json:"agentId,omitempty"`
	Process    string        `json:"process,omitempty"`
	Holder     string        `json:"holder"`
	Worktree   string        `json:"worktree,omitempty"`
	Branch     string        `json:"branch,omitempty"`
	Length     time.Duration `json:"length"`
	Renewed    time.Time     `json:"renewed"`
	Ends       time.Time     `json:"ends"`
	Released   bool          `json:"released,omitempty"`

	foreign bool   // held by another clone
	doubt   string // why it is unconfirmed
}

func (l *lease) live(now time.Time) bool { return l != nil && !l.Released && l.Ends.After(now) }

// view is all three places, read together.
type view struct {
	shared, private table
	mirrors         mirrors
}

func (b *Book) read(ctx context.Context) view {
	v := view{shared: readTable(b.Shared), mirrors: readMirrors(ctx, b.Remote)}
	if b.Private != b.Shared {
		v.private = readTable(b.Private)
		// That folder is among the project's files, so a checkout could have brought it, or a symlink in its place.
		maps.DeleteFunc(v.private, func(_ string, row *lease) bool { return row.WorktreeID != b.Worktree.ID })
		if len(v.private) > 0 && (!disk.IsDir(b.Private) || !disk.IsDir(filepath.Dir(b.Private))) {
			v.private = nil
		}
	}
	return v
}

const privateDoubt = "the git folder cannot be written, so other worktrees do not see this"

// local gives the clone's own row for a task, live or not.
func (v view) local(taskID string, now time.Time) *lease {
	shared, private := v.shared[taskID], v.private[taskID]
	if private == nil {
		return shared
	}
	if shared != nil {
		// Another worktree's live lease stands whatever this one noted, since its holder cannot have heard.
		if own := shared.WorktreeID == private.WorktreeID; own && shared.Renewed.After(private.Renewed) || !own && shared.live(now) {
			return shared
		}
	}
	private.doubt = privateDoubt
	return private
}

// current gives the live lease on a task, or nil.
func (v view) current(taskID string, now time.Time) *lease {
	own := v.local(taskID, now)
	mirror := v.mirrors.lease(taskID, now)
	switch {
	case mirror != nil && (own == nil || own.Token != mirror.Token):
		return mirror
	case !own.live(now):
		return nil
	case mirror == nil:
		own.doubt = cmp.Or(own.doubt, v.mirrors.whyMissing())
	}
	return own
}

// List gives the live leases in order of task. With none, and no Redis, it costs two failed stats.
func (b *Book) List(ctx context.Context, agentID string) []schemas.Claim {
	v := b.read(ctx)
	if len(v.shared)+len(v.private)+len(v.mirrors.leases) == 0 {
		return nil
	}
	ids := slices.AppendSeq(slices.AppendSeq(slices.Collect(maps.Keys(v.shared)), maps.Keys(v.private)), maps.Keys(v.mirrors.leases))
	slices.Sort(ids)
	var claims []schemas.Claim
	now := b.Now()
	for _, id := range slices.Compact(ids) {
		if held := v.current(id, now); held != nil {
			claims = append(claims, *b.describe(id, held, agentID))
		}
	}
	return claims
}

func (b *Book) describe(taskID string, l *lease, agentID string) *schemas.Claim {
	standing := b.relationTo(l, agentID)
	return &schemas.Claim{
		TaskID: taskID, Holder: l.Holder, Worktree: l.Worktree, Branch: l.Branch, ExpiresAt: l.Ends.UTC().Truncate(time.Millisecond),
		Here: standing != elsewhere, Mine: standing >= unnamedCaller, Unconfirmed: l.doubt != "", Remark: l.doubt,
	}
}
