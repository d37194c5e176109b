package index

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// Reading a large folder's names costs a third as much as stamping its files, and only one core can do it.
// So the names are saved under the folder's stamp, which any new, removed or renamed entry moves.
// The file is a checksum of that stamp and the names, and then the names with a slash after each.

// worthSavingNames is the size of the smallest folder whose names are saved.
const worthSavingNames = 256

// listFolder stamps every file of a kind's folder.
func (x *Index) listFolder(kind schemas.Kind) ([]disk.Entry, error) {
	folder := filepath.Join(x.dir, kind.Dir())
	file := x.file() + "." + kind.Dir()
	taken := time.Now()
	stamp, err := disk.Lstat(folder)
	if err != nil || !stamp.SettledAt(taken) || x.realFolder(localDir) != nil {
		return disk.List(folder)
	}
	saved, _ := disk.Load(file, maxFileBytes) // Without it the folder is read.
	if len(saved) > checksumBytes && bytes.Equal(saved[:checksumBytes], namesChecksum(stamp, saved[checksumBytes:])) {
		return disk.ListNamed(folder, strings.Split(string(saved[checksumBytes:len(saved)-1]), "/"))
	}

	entries, err := disk.List(folder)
	if err == nil && len(entries) >= worthSavingNames && x.saves() {
		var names []byte
		for _, entry := range entries {
			names = append(append(names, entry.Name...), '/')
		}
		_ = disk.ReplaceDerived(file, append(namesChecksum(stamp, names), names...))
	}
	return entries, err
}

func namesChecksum(folder disk.Stamp, names []byte) []byte {
	sum := xxhash.New()
	_, _ = fmt.Fprint(sum, folder)
	_, _ = sum.Write(names)
	return binary.LittleEndian.AppendUint64(nil, sum.Sum64())
}
