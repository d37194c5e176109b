package index

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// GlancedKinds are the kinds that a glance answers for.
var GlancedKinds = []schemas.Kind{schemas.KindNote, schemas.KindDeadend, schemas.KindRule}

// A voucher says that one saved index held all of GlancedKinds when their folders had these stamps.
type voucher struct {
	Checksum uint64
	File     disk.Stamp
	Folders  []disk.Stamp
}

func (x *Index) voucherFile() string { return x.file() + ".folders" }

func (x *Index) folderStamps() []disk.Stamp {
	stamps := make([]disk.Stamp, len(GlancedKinds))
	for i, kind := range GlancedKinds {
		stamps[i], _ = disk.Lstat(filepath.Join(x.dir, kind.Dir())) // An absent folder has the zero stamp.
	}
	return stamps
}

// Glance takes the saved index as it is, if no record was added, replaced or removed since SweepAndVouch.
// It then costs the same in any size of store, but misses a file that was edited in place. Call it before any sweep.
func (x *Index) Glance() bool {
	x.updating.Lock()
	defer x.updating.Unlock()
	var v voucher
	data, err := disk.Load(x.voucherFile(), 4<<10)
	if len(x.swept) > 0 || err != nil || json.Unmarshal(data, &v) != nil || !slices.Equal(v.Folders, x.folderStamps()) {
		return false
	}
	if stamp, _ := disk.Lstat(x.file()); stamp != v.File {
		return false
	}
	if !x.opened {
		x.openKnown(v.Checksum)
	}
	if x.mapped == nil || x.mapped.checksum != v.Checksum {
		return false
	}
	x.swept = slices.Clone(GlancedKinds)
	return true
}

// SweepAndVouch sweeps GlancedKinds, and saves what it found for the glances of later processes.
// A failure to save costs those a sweep, and nothing else.
func (x *Index) SweepAndVouch() (unlisted map[schemas.Kind]error) {
	taken := time.Now()
	v := voucher{Folders: x.folderStamps()}
	unlisted = x.Sweep(GlancedKinds...)

	x.updating.Lock()
	defer x.updating.Unlock()
	x.awaitSave()
	young := slices.ContainsFunc(v.Folders, func(stamp disk.Stamp) bool { return !stamp.SettledAt(taken) })
	if young || len(unlisted) > 0 || !x.saves() {
		return unlisted
	}
	if x.mapped != nil && len(x.segments) == 1 && len(x.segments[0].dead) == 0 {
		v.Checksum = x.mapped.checksum
	} else {
		var err error
		intact := x.survives(func() { v.Checksum, err = x.write(fold(x.copies()), x.premise) })
		if !intact || err != nil {
			return unlisted
		}
		x.unsaved = 0
	}
	v.File, _ = disk.Lstat(x.file())
	if data, err := json.Marshal(v); err == nil {
		_ = disk.ReplaceDerived(x.voucherFile(), data)
	}
	return unlisted
}
