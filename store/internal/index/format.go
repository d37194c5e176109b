package index

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// version changes with the layout of the file, and with what goes into it:
// the terms of a text, the facets, or how a record is described.
const version = 9

// shapes changes with the keys that a note or a rule can have, which an index of another build may have dropped.
var shapes = sync.OnceValue(func() uint64 { return xxhash.Sum64(slices.Concat(schemas.JSON("note"), schemas.JSON("item"))) })

// The file is a header and then the arrays of one segment, widest element first
// so that each is aligned, in this machine's byte order.
type header struct {
	checksum uint64 // of all that follows it
	seal     seal

	records, hashes, postings, text uint32
}

// seal says where a file may be used.
type seal struct {
	// home ties it to this version and to this very folder. An index that came
	// with a clone or an archive has another, and is never read.
	home uint64
	// premise is what the index assumed when it described the records.
	premise uint64
}

func (x *Index) seal(premise string) seal {
	local, _ := disk.Lstat(filepath.Dir(x.file()))
	return seal{
		home:    xxhash.Sum64(fmt.Appendf(nil, "%d\x00%d\x00%s\x00%d", version, shapes(), x.dir, local.Inode)),
		premise: xxhash.Sum64String(premise),
	}
}

func (s seal) equals(other seal) bool { return s == other }

func (s seal) sharesHome(other seal) bool { return s.home == other.home }

func bytesOf[T any](list []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), len(list)*int(unsafe.Sizeof(element)))
}

// take cuts an array from the front of data. It panics if data is too short.
func take[T any](data *[]byte, count uint32) []T {
	var element T
	size := uint64(count) * uint64(unsafe.Sizeof(element))
	array := (*data)[:size:len(*data)]
	*data = (*data)[size:]
	if count == 0 {
		return nil
	}
	return unsafe.Slice((*T)(unsafe.Pointer(&array[0])), count)
}

const checksumBytes = 8

func encode(s *segment, seal seal) (sections [][]byte, checksum uint64) {
	head := []header{{0, seal, uint32(len(s.rows)), uint32(len(s.hashes)), uint32(len(s.postings)), uint32(len(s.text))}}
	sections = [][]byte{bytesOf(head), bytesOf(s.rows), bytesOf(s.times), bytesOf(s.hashes), bytesOf(s.starts), bytesOf(s.postings), bytesOf(s.states), s.text}
	sum := xxhash.New()
	_, _ = sum.Write(sections[0][checksumBytes:])
	for _, section := range sections[1:] {
		_, _ = sum.Write(section)
	}
	head[0].checksum = sum.Sum64()
	return sections, head[0].checksum
}

// readFile gives nil for a file that is absent, damaged, or whose seal is not accepted.
func readFile(path string, accepts func(seal) bool, known uint64) (*segment, *mapping) {
	if stamp, err := disk.Lstat(path); err != nil || !stamp.Mode.IsRegular() || stamp.Size > maxFileBytes {
		return nil, nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, nil
	}
	mapped, err := mapFile(file)
	if err != nil {
		return nil, nil
	}
	var s *segment
	if !mapped.survives(func() { s = decode(mapped, accepts, known) }) || s == nil {
		mapped.close()
		return nil, nil
	}
	return s, mapped
}

const maxFileBytes = 8 << 30

func decode(mapped *mapping, accepts func(seal) bool, known uint64) *segment {
	data := mapped.data
	head := take[header](&data, 1)[0]
	checked := known != 0 && head.checksum == known
	if !accepts(head.seal) || !checked && head.checksum != xxhash.Sum64(mapped.data[checksumBytes:]) {
		return nil
	}
	mapped.checksum = head.checksum
	s := &segment{
		rows:     take[row](&data, head.records),
		times:    take[int64](&data, head.records),
		hashes:   take[uint64](&data, head.hashes),
		starts:   take[uint32](&data, head.hashes+1),
		postings: take[posting](&data, head.postings),
		states:   slices.Clone(take[state](&data, head.records)),
		text:     take[byte](&data, head.text),
	}
	s.tally()
	return s
}
