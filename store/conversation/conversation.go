// Package conversation keeps what hooks know of each conversation: its state, its trail and its calls under way.
// Hooks are separate processes, so these are files. They lie beside history, where all worktrees find them,
// and only their owner can read them. None is synced: they must outlive a client, not the machine.
package conversation

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
)

// lifetime is a little over the month for which clients keep a conversation resumable.
const lifetime = 45 * 24 * time.Hour

// ErrNowhere means that nothing can be recorded: the conversation has no id, or the project has neither git nor .cairn.
var ErrNowhere = errors.New("there is nowhere to record this conversation")

func stateFolder(p *store.Project) string { return filepath.Join(p.Shared(), "conversations") }

// Load gives the state of the conversation with this key. What cannot be read counts as a new one.
func Load(p *store.Project, key string) schemas.Conversation {
	state, _ := loadState(statePath(p, key))
	return state
}

// Update changes a conversation's state and trail under a lock, since a client may run several hooks at once.
// The trail is kept only if it has been started, and trails are on.
func Update(ctx context.Context, p *store.Project, key string, change func(*schemas.Conversation, *schemas.Trail)) error {
	if key == "" {
		return ErrNowhere
	}
	if err := makeFolder(p, stateFolder(p)); err != nil {
		return err
	}
	unlock, err := disk.Lock(ctx, lockPath(p, key))
	if err != nil {
		return err
	}
	defer unlock()

	path := statePath(p, key)
	state, known := loadState(path)
	if !known {
		forgetOld(p)
	}
	trail, _ := LoadTrail(p, schemas.TrailPrefix+key)
	trail.ID = schemas.TrailPrefix + key
	updated := trail.Updated
	change(&state, &trail)
	if err := saveState(path, state); err != nil {
		return err
	}
	if trail.Updated.Equal(updated) || !Recording(p) {
		return nil
	}
	if err := makeFolder(p, TrailFolder(p)); err != nil {
		return err
	}
	return save(trailPath(p, trail.ID), trail)
}

// lockPath spreads conversations over sixteen locks, which never need to be removed.
func lockPath(p *store.Project, key string) string {
	return filepath.Join(stateFolder(p), key[len(key)-1:]+lockSuffix)
}

// forgetOld is housekeeping: a failure costs only a little space.
func forgetOld(p *store.Project) {
	removeOlder(stateFolder(p), lifetime)
	removeOlder(TrailFolder(p), schemas.TrailLifetime)
	removeOlder(callFolder(p), callLifetime)
}
