// Package disk holds the file operations that the rest of the store is built on.
package disk

import (
	"io/fs"
	"time"
)

// Stamp tells, without reading it, whether a file may have changed. Times are in nanoseconds.
type Stamp struct {
	Size     int64
	Modified int64
	Changed  int64 // ctime, which moves when a program puts Modified back; 0 where the file system has none
	Inode    uint64
	Mode     fs.FileMode
}

// settleTime is the coarsest time stamp that a file system keeps (FAT's).
const settleTime = 2 * time.Second

// SettledAt reports whether the stamp was old enough, when taken at that time,
// that any later change to the file must alter it.
func (s Stamp) SettledAt(taken time.Time) bool {
	return taken.UnixNano()-max(s.Modified, s.Changed) > int64(settleTime)
}

// Entry is a file of a folder.
type Entry struct {
	Name  string
	Stamp Stamp
}
