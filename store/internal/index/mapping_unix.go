//go:build unix

package index

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// A mapping is the saved segment's bytes. Saves replace the file by renaming, which leaves a mapping as it was.
type mapping struct {
	data     []byte
	checksum uint64
	file     *os.File
	stat     unix.Stat_t
}

// mapFile takes the file over.
func mapFile(file *os.File) (*mapping, error) {
	m := &mapping{file: file}
	err := unix.Fstat(int(file.Fd()), &m.stat)
	if err == nil {
		m.data, err = unix.Mmap(int(file.Fd()), 0, int(m.stat.Size), unix.PROT_READ, unix.MAP_SHARED)
	}
	if err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return m, nil
}

// intact reports whether nobody has written into the file since it was mapped.
func (m *mapping) intact() bool {
	var now unix.Stat_t
	return unix.Fstat(int(m.file.Fd()), &now) == nil && now.Size == m.stat.Size && now.Mtim == m.stat.Mtim
}

func (m *mapping) close() {
	if m != nil {
		_ = unix.Munmap(m.data)
		_ = m.file.Close()
	}
}
