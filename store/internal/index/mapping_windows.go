package index

import (
	"io"
	"os"
)

// A mapping is the saved segment's bytes. They are read into memory, because
// Windows lets no other process replace a file that is mapped.
type mapping struct {
	data     []byte
	checksum uint64
}

// mapFile takes the file over.
func mapFile(file *os.File) (*mapping, error) {
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	m := &mapping{data: make([]byte, info.Size())}
	_, err = io.ReadFull(file, m.data)
	return m, err
}

func (m *mapping) intact() bool { return true }

func (m *mapping) close() {}
