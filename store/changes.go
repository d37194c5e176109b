package store

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/cairn/cairn/schemas"
)

// Watcher reports changes under .cairn.
type Watcher interface {
	// Drain gives the paths, relative to .cairn, that changed since the last
	// call. Complete promises that no change made before this call is missing.
	Drain() (changed []string, complete bool)
}

// changeFeed is the one place where changes invalidate the caches that lean on the watcher.
type changeFeed struct {
	watched atomic.Bool

	mu      sync.Mutex
	watcher Watcher
	swept   bool
}

// Watch lets reads skip the sweep of .cairn while the watcher can vouch for it.
func (p *Project) Watch(watcher Watcher) {
	p.changes.mu.Lock()
	defer p.changes.mu.Unlock()
	p.changes.watcher, p.changes.swept = watcher, false
	p.changes.watched.Store(true)
}

// catchUp makes the catalog show every change that finished before the snapshot first needed it.
func (s *Snapshot) catchUp() {
	if s.caughtUp {
		return
	}
	s.caughtUp = true
	feed := &s.p.changes
	feed.mu.Lock()
	defer feed.mu.Unlock()

	var changed []string
	complete := false
	if feed.watcher != nil {
		changed, complete = feed.watcher.Drain()
	}
	if !complete || !feed.swept {
		feed.swept = true
		s.p.contract.invalidate()
		s.p.sweepCatalog()
		return
	}
	var refs []schemas.Ref
	for _, path := range changed {
		if ref, ok := schemas.RefOf(path); ok {
			refs = append(refs, ref)
		}
	}
	if len(refs) > 0 {
		s.p.recordChanged(refs...)
	}
}

func (p *Project) recordChanged(refs ...schemas.Ref) {
	if slices.ContainsFunc(refs, func(ref schemas.Ref) bool { return ref.Kind == schemas.KindRule }) {
		p.contract.invalidate()
	}
	p.index().Touch(refs...)
}
