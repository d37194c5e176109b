package disk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"runtime"

	"github.com/gofrs/flock"
)

// Lock takes an exclusive lock across processes. It dies with its process, so it is never stale.
// Waiters queue in the kernel, which is fair where polling would starve some.
func Lock(ctx context.Context, path string) (unlock func(), err error) {
	return take(ctx, flock.New(path, flock.SetPermissions(0o666)))
}

// LockWithoutTrace is Lock for a folder that is not Cairn's: unlocking deletes the lock's file.
func LockWithoutTrace(ctx context.Context, path string) (unlock func(), err error) {
	for {
		lock := flock.New(path)
		release, err := take(ctx, lock)
		if err != nil {
			return nil, err
		}
		held, err := lock.Stat()
		if err != nil {
			release()
			return nil, err
		}
		// The last holder may have deleted the file that this one waited for.
		current, err := os.Lstat(path)
		if err == nil && os.SameFile(held, current) {
			return func() {
				removed := os.Remove(path) == nil
				release()
				if !removed && runtime.GOOS == "windows" {
					_ = os.Remove(path) // Windows deletes no open file, so this spares one that a waiter has.
				}
			}, nil
		}
		release()
	}
}

func take(ctx context.Context, lock *flock.Flock) (unlock func(), err error) {
	path := lock.Path()
	if stamp, err := Lstat(path); err == nil && !stamp.Mode.IsRegular() {
		return nil, &fs.PathError{Op: "lock", Path: path, Err: ErrNotRegular}
	}
	unlock = func() { _ = lock.Close() }
	if held, err := lock.TryLock(); held || err != nil {
		return unlock, err
	}
	taken := make(chan error, 1)
	go func() { taken <- lock.Lock() }()
	select {
	case err := <-taken:
		return unlock, err
	case <-ctx.Done():
		go func() {
			if <-taken == nil {
				unlock()
			}
		}()
		return nil, errors.Join(errors.New("another process holds the lock"), context.Cause(ctx))
	}
}
