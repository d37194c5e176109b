package disk

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"syscall"
)

// listBatch is large enough that a batch is worth a goroutine.
const listBatch = 128

// Absent reports whether err means that the path, or a folder above it, is not there.
func Absent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// IsDir reports whether a path is a real folder, and not a symlink to one.
func IsDir(path string) bool {
	stamp, err := Lstat(path)
	return err == nil && stamp.Mode.IsDir()
}

// List stamps every entry of a folder, in no order, on all cores. An absent folder is empty.
func List(path string) ([]Entry, error) {
	dir, err := os.Open(path)
	if Absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()

	// Each batch is stamped while the next is read.
	var batches []*batch
	var readErr error
	read := func(yield func(*batch) bool) {
		for {
			var names []string
			names, readErr = dir.Readdirnames(listBatch)
			if len(names) == 0 {
				return
			}
			next := &batch{names: names}
			batches = append(batches, next)
			if !yield(next) {
				return
			}
		}
	}
	err = Parallel(runtime.GOMAXPROCS(0), read, func(b *batch) (err error) {
		b.entries, err = stampAll(dir, b.names)
		return err
	})
	if !errors.Is(readErr, io.EOF) && !Absent(readErr) {
		err = errors.Join(err, readErr)
	}
	if err != nil {
		return nil, err
	}
	entries := slices.Grow([]Entry(nil), len(batches)*listBatch)
	for _, b := range batches {
		entries = append(entries, b.entries...)
	}
	return entries, nil
}

type batch struct {
	names   []string
	entries []Entry
}

func stampAll(dir *os.File, names []string) ([]Entry, error) {
	entries := make([]Entry, 0, len(names))
	for _, name := range names {
		stamp, err := LstatIn(dir, name)
		if Absent(err) {
			continue
		}
		if err != nil {
			return nil, err
		}
		entries = append(entries, Entry{Name: name, Stamp: stamp})
	}
	return entries, nil
}
