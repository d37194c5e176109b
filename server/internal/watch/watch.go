// Package watch tells the store what changed under .cairn, and wakes subscribers.
// It vouches for its list only where no earlier change can still be on its way.
package watch

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"
)

const (
	// retryAfter spaces the attempts to watch where the last one failed.
	retryAfter = 10 * time.Second
	// pollEvery is how often subscribers are woken while events cannot be relied on.
	pollEvery = time.Second
	// gather lets a burst of events, such as a checkout, end in one wake-up. It never restarts.
	gather = 25 * time.Millisecond
)

// Watcher watches one .cairn. It is safe for concurrent use.
type Watcher struct {
	folder string
	log    *zap.Logger
	wake   chan struct{}

	following sync.Mutex

	mu       sync.Mutex
	feed     *feed // nil while nothing is watched
	off      bool
	failedAt time.Time
}

// New prepares to watch a .cairn folder, which need not exist. It starts at the first Drain or Follow.
func New(folder string, log *zap.Logger) *Watcher {
	return &Watcher{folder: folder, log: log, wake: make(chan struct{}, 1), off: !ordered}
}

// Close ends the watch. From then on Drain vouches for nothing, and Follow polls.
func (w *Watcher) Close() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.off = true
	w.drop()
}

// Drain gives the paths, relative to .cairn, that changed since the last call.
// Complete promises that no change which finished before this call is missing.
func (w *Watcher) Drain() (changed []string, complete bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.feed != nil && w.feed.drained && w.feed.intact() {
		if err := w.feed.flush(); err == nil {
			return w.feed.take(), true
		}
	}
	// The caller sweeps next, so the watch must stand before this returns.
	if w.ensure() {
		w.feed.drained = true
		w.feed.take()
	}
	return nil, false
}

// ensure reports whether a sound watch stands, and starts one if it can.
func (w *Watcher) ensure() bool {
	if w.feed != nil && w.feed.intact() {
		return true
	}
	if w.feed != nil {
		defer w.feed.close() // Last, so that the new queue need not wait for it.
		w.feed = nil
	}
	if w.off || time.Since(w.failedAt) < retryAfter {
		return false
	}
	var err error
	if w.feed, err = openFeed(w.folder, w.wake); err != nil {
		if w.failedAt.IsZero() {
			w.log.Warn("cannot watch, so each call will sweep the folder", zap.String("folder", w.folder), zap.Error(err))
		}
		w.failedAt = time.Now()
	}
	return w.feed != nil
}

func (w *Watcher) drop() {
	if w.feed != nil {
		w.feed.close()
		w.feed = nil
	}
}

// Follow calls changed now, and whenever .cairn or one of the head folders may have
// changed, until ctx ends. If changed returns true it is called again in a moment, whatever happens.
// A second Follow waits for the first to end.
func (w *Watcher) Follow(ctx context.Context, headFolders func() []string, changed func() (again bool)) {
	w.following.Lock()
	defer w.following.Unlock()
	defer w.watchAlso(nil)
	for {
		watched := w.watchAlso(headFolders())
		var poll <-chan time.Time
		if again := changed(); again || !watched {
			poll = time.After(pollEvery)
		}
		select {
		case <-ctx.Done():
			return
		case <-poll:
		case <-w.wake:
			time.Sleep(gather)
			select {
			case <-w.wake:
			default:
			}
		}
	}
}

// Wake makes Follow look again.
func (w *Watcher) Wake() { signal(w.wake) }

func (w *Watcher) watchAlso(folders []string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.ensure() && w.feed.watchAlso(folders) == nil
}
