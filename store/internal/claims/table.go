package claims

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cairn/cairn/store/disk"
)

const (
	tableFile     = "claims.json"
	lockFile      = "claims.lock"
	tempDir       = "claims.tmp"
	maxTableBytes = 4 << 20
	// memory is how long a row outlives its lease, so that a holder who was merely slow can go on.
	memory = 24 * time.Hour
)

// table maps task ids to leases. Its file is replaced whole, so readers take no lock.
type table map[string]*lease

// readTable takes a damaged table for an empty one: leases are short-lived, and the next claim mends it.
func readTable(dir string) table {
	data, err := disk.Load(filepath.Join(dir, tableFile), maxTableBytes)
	var rows table
	if err != nil || json.Unmarshal(data, &rows) != nil {
		return nil
	}
	maps.DeleteFunc(rows, func(_ string, row *lease) bool { return row == nil })
	return rows
}

// put saves the table with one row replaced, or removed when it is nil. The caller holds the table's lock.
func (t table) put(dir, taskID string, row *lease, now time.Time) error {
	rows := table{}
	for id, other := range t {
		if id != taskID && now.Sub(other.Ends) < memory {
			rows[id] = other
		}
	}
	if row != nil {
		rows[taskID] = row
	}
	path := filepath.Join(dir, tableFile)
	if len(rows) == 0 {
		if err := os.Remove(path); err != nil && !disk.Absent(err) {
			return err
		}
		return disk.SyncDir(dir)
	}
	data, err := json.Marshal(rows)
	if err != nil {
		return err
	}
	if len(data) > maxTableBytes {
		return fmt.Errorf("the table of claims is past its limit of %d MiB", maxTableBytes>>20)
	}
	temp := filepath.Join(dir, tempDir)
	if err := disk.MakeDir(temp); err != nil {
		return err
	}
	// Only the lock's holder writes here, so whatever is there was left by a killed process.
	leftovers, _ := os.ReadDir(temp)
	for _, entry := range leftovers {
		if strings.HasPrefix(entry.Name(), disk.TempPrefix) {
			_ = os.Remove(filepath.Join(temp, entry.Name()))
		}
	}
	return disk.Replace(path, data, 0o666, temp)
}
