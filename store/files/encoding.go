package files

import (
	"bytes"
	"encoding/binary"
	"io/fs"
	"slices"

	"github.com/cairn/cairn/store/disk"
)

// An encoded manifest is its digest and two counts, then the state of each file and folder, then their paths, each ended by NUL.
const (
	headerSize = 2*digestSize + 8
	stateSize  = 4*8 + 4 + digestSize
	recordSize = stateSize + 1
)

var order = binary.LittleEndian

func appendState(out []byte, file *File) []byte {
	for _, field := range [...]uint64{uint64(file.Stamp.Size), uint64(file.Stamp.Modified), uint64(file.Stamp.Changed), file.Stamp.Inode} {
		out = order.AppendUint64(out, field)
	}
	return append(order.AppendUint32(out, uint32(file.Stamp.Mode)), file.Digest[:]...)
}

// Encode gives the bytes that Decode reads.
func (m *Manifest) Encode() []byte {
	const usualPath = 48
	entries := slices.Concat(m.Files, m.folders)
	out := append(make([]byte, 0, headerSize+len(entries)*(recordSize+usualPath)), m.Digest...)
	out = order.AppendUint32(order.AppendUint32(out, uint32(len(m.Files))), uint32(len(entries)))
	for i := range entries {
		out = append(appendState(out, &entries[i]), 0)
		if entries[i].trusted {
			out[len(out)-1] = 1
		}
	}
	for i := range entries {
		out = append(append(out, entries[i].Path...), 0)
	}
	return out
}

// Decode reads a manifest, or gives nil for bytes of another shape.
func Decode(data []byte) *Manifest {
	if len(data) < headerSize {
		return nil
	}
	files := int(order.Uint32(data[headerSize-8:]))
	count := int(order.Uint32(data[headerSize-4:]))
	if files > count || count > (len(data)-headerSize)/recordSize {
		return nil
	}
	records, names := data[headerSize:], data[headerSize+count*recordSize:]
	entries := make([]File, count)
	text := string(names)
	for i := range entries {
		record := records[i*recordSize:]
		end := bytes.IndexByte(names, 0)
		if end < 0 {
			return nil
		}
		entries[i] = File{
			Path: text[:end],
			Stamp: disk.Stamp{
				Size: int64(order.Uint64(record)), Modified: int64(order.Uint64(record[8:])), Changed: int64(order.Uint64(record[16:])),
				Inode: order.Uint64(record[24:]), Mode: fs.FileMode(order.Uint32(record[32:])),
			},
			Digest:  [digestSize]byte(record[36:]),
			trusted: record[stateSize] == 1,
		}
		names, text = names[end+1:], text[end+1:]
	}
	return &Manifest{Digest: string(data[:headerSize-8]), Files: entries[:files:files], folders: entries[files:]}
}
