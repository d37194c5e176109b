package disk

import (
	"context"
	"iter"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// SyncsAtOnce is how many files are synced together, so that the disk can join their flushes.
const SyncsAtOnce = 32

// Parallel does work on each item, so many at a time. It starts no more after an error, and gives the first.
func Parallel[T any](atOnce int, items iter.Seq[T], work func(T) error) error {
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(atOnce)
	for item := range items {
		if failed.Err() != nil {
			break
		}
		group.Go(func() error { return work(item) })
	}
	return group.Wait()
}

// InBatches does work on a list on all cores, a batch of at most this size at a time.
func InBatches[T any](list []T, size int, work func(batch []T) error) error {
	if len(list) <= size {
		return work(list)
	}
	return Parallel(runtime.GOMAXPROCS(0), slices.Chunk(list, size), work)
}
