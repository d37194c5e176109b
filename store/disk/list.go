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
func List(path string) ([]Entry, error) { return inFolder(path, readAndStamp) }

// ListNamed is List for a folder whose names are known. It keeps their order.
func ListNamed(path string, names []string) ([]Entry, error) {
	return inFolder(path, func(dir *os.File) ([]Entry, error) {
		entries := unstamped(names)
		return entries, InBatches(entries, listBatch, func(batch []Entry) error { return stampAll(dir, batch) })
	})
}

func inFolder(path string, stamp func(dir *os.File) ([]Entry, error)) ([]Entry, error) {
	dir, err := os.Open(path)
	if Absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	entries, err := stamp(dir)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(entries, func(entry Entry) bool { return entry.Name == "" }), nil
}

func readAndStamp(dir *os.File) ([]Entry, error) {
	// Each batch is stamped while the next is read.
	var batches [][]Entry
	var readErr error
	read := func(yield func([]Entry) bool) {
		for {
			var names []string
			names, readErr = dir.Readdirnames(listBatch)
			if len(names) == 0 {
				return
			}
			next := unstamped(names)
			batches = append(batches, next)
			if !yield(next) {
				return
			}
		}
	}
	err := Parallel(runtime.GOMAXPROCS(0), read, func(batch []Entry) error { return stampAll(dir, batch) })
	if !errors.Is(readErr, io.EOF) && !Absent(readErr) {
		err = errors.Join(err, readErr)
	}
	return slices.Concat(batches...), err
}

func unstamped(names []string) []Entry {
	entries := make([]Entry, len(names))
	for i, name := range names {
		entries[i].Name = name
	}
	return entries
}

// stampAll takes the name from an entry that is gone.
func stampAll(dir *os.File, entries []Entry) (err error) {
	for i := range entries {
		entry := &entries[i]
		entry.Stamp, err = LstatIn(dir, entry.Name)
		if Absent(err) {
			entry.Name = ""
		} else if err != nil {
			return err
		}
	}
	return nil
}
