package history

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// tail is the end of a log, which is all that an append needs.
type tail struct {
	last    entry  // the newest sound line; zero if there is none
	damaged bool   // a line after last is not sound
	pending *entry // a sound line that has no newline
	end     int64  // just past the last newline
	size    int64
}

func readTail(file *os.File) (tail, error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil || size == 0 {
		return tail{}, err
	}
	for window := int64(4 << 10); ; window *= 8 {
		start := max(size-window, 0)
		data := make([]byte, size-start)
		read, err := file.ReadAt(data, start)
		if err != nil && !errors.Is(err, io.EOF) { // A writer may be taking back a pending line.
			return tail{}, err
		}
		if found, ok := parseTail(data[:read], start); ok || start == 0 {
			return found, nil
		}
	}
}

// parseTail reads the bytes from start to the log's end, and reports whether they hold a sound line.
func parseTail(data []byte, start int64) (tail, bool) {
	end := bytes.LastIndexByte(data, '\n') + 1
	found := tail{end: start + int64(end), size: start + int64(len(data))}
	if pending, ok := parseEntry(data[end:]); ok {
		found.pending = &pending
	}
	for end > 0 {
		from := bytes.LastIndexByte(data[:end-1], '\n') + 1
		if last, ok := parseEntry(data[from : end-1]); ok {
			found.last = last
			return found, true
		}
		found.damaged, end = true, from
	}
	return found, false
}

func (s Store) tail(ref schemas.Ref) (tail, error) {
	file, err := s.open(ref, os.O_RDONLY)
	if disk.Absent(err) {
		return tail{}, nil
	}
	if err != nil {
		return tail{}, err
	}
	defer file.Close()
	return readTail(file)
}

// Latest gives a record's newest confirmed revision, without its content. Its Number is 0 if there is none.
func (s Store) Latest(ref schemas.Ref) (schemas.Revision, error) {
	found, err := s.tail(ref)
	return found.last.revision(ref), err
}
