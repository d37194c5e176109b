package results

import (
	"cmp"
	"os"
	"slices"
	"strings"

	"github.com/cairn/cairn/store/disk"
)

// block is the least that a file takes of a disk.
const block = 4 << 10

func blocks(size int64) int64 { return (size + block - 1) / block * block }

// tally spares most writes a look at every entry.
type tally struct {
	// Size is what the last sweep left, plus all that was written since. It is never too low.
	Size int64 `json:"size"`
}

// account adds what was written to the tally, and sweeps once that passes the limit.
func (w *writer) account() error {
	if w.written == 0 {
		return nil
	}
	total, err := loadJSON[tally](w.Cache, tallyFile)
	unknown := err != nil || total.Size == 0
	total.Size += w.written
	if unknown || total.Size > w.Limit {
		if total.Size, err = w.sweep(w.Limit - w.Limit/4); err != nil {
			return err
		}
	}
	return w.saveJSON(tallyFile, total)
}

// sweep removes the entries that were used longest ago, until the rest fit. It gives their size.
func (w *writer) sweep(room int64) (int64, error) {
	entries, err := w.entries()
	slices.SortFunc(entries, func(a, b disk.Entry) int { return cmp.Compare(b.Stamp.Modified, a.Stamp.Modified) })
	kept := int64(3 * block)
	full := false // The seal, the lock and the tally.
	for i, entry := range entries {
		size := blocks(entry.Stamp.Size)
		// Writers hold the lock, so a temporary file belongs to one that was killed.
		abandoned := strings.HasPrefix(entry.Name, disk.TempPrefix)
		full = full || i > 0 && !abandoned && kept+size > room
		if full || abandoned {
			if os.RemoveAll(w.path(entry.Name)) == nil {
				continue
			}
		}
		kept += size
	}
	return kept, err
}

// entries lists what eviction may remove.
func (c *Cache) entries() ([]disk.Entry, error) {
	if err := c.present(); disk.Absent(err) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	entries, err := disk.List(c.Dir())
	return slices.DeleteFunc(entries, func(entry disk.Entry) bool {
		return entry.Name == sealFile || entry.Name == lockFile || entry.Name == tallyFile
	}), err
}
