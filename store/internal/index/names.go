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

const (
	// worthSavingNames is the size of the smallest folder whose names are saved.
	worthSavingNames = 256
	maxNamesBytes    = 256 << 20
)

func (x *Index) namesFile(kind schemas.Kind) string { return x.file() + "." + kind.Dir() }

// savedNames gives the present names in a kind's folder, or nil. The folder's stamp is zero if no names may be saved under it.
func (x *Index) savedNames(kind schemas.Kind) (folder disk.Stamp, names []string) {
	taken := time.Now()
	folder, err := disk.Lstat(filepath.Join(x.dir, kind.Dir()))
	if err != nil || !folder.SettledAt(taken) || x.realFolder(localDir) != nil {
		return disk.Stamp{}, nil
	}
	saved, _ := disk.Load(x.namesFile(kind), maxNamesBytes) // Without it the folder is read.
	if len(saved) <= checksumBytes || !bytes.Equal(saved[:checksumBytes], namesChecksum(folder, saved[checksumBytes:])) {
		return folder, nil
	}
	return folder, strings.Split(string(saved[checksumBytes:len(saved)-1]), "/")
}

// listFolder stamps every file of a kind's folder.
func (x *Index) listFolder(kind schemas.Kind) ([]disk.Entry, error) {
	folder := filepath.Join(x.dir, kind.Dir())
	stamp, known := x.savedNames(kind)
	if known != nil {
		return disk.ListNamed(folder, known)
	}
	entries, err := disk.List(folder)
	if err == nil && stamp != (disk.Stamp{}) && len(entries) >= worthSavingNames && x.saves() {
		var names []byte
		for _, entry := range entries {
			names = append(append(names, entry.Name...), '/')
		}
		_ = disk.ReplaceDerived(x.namesFile(kind), namesChecksum(stamp, names), names)
	}
	return entries, err
}

func namesChecksum(folder disk.Stamp, names []byte) []byte {
	sum := xxhash.New()
	_, _ = fmt.Fprint(sum, folder)
	_, _ = sum.Write(names)
	return binary.LittleEndian.AppendUint64(nil, sum.Sum64())
}
