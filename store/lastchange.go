package store

import (
	"path"
	"time"

	"github.com/cairn/cairn/store/disk"
)

// LastChange gives when a file last changed, and whether it exists. For a deleted one, the nearest folder above it tells.
func (v *Files) LastChange(file string) (at time.Time, exists bool) {
	stamp, err := disk.Lstat(v.p.Path(file))
	if err != nil && file != path.Dir(file) {
		at, _ = v.LastChange(path.Dir(file))
		return at, false
	}
	return time.Unix(0, max(stamp.Modified, stamp.Changed)), err == nil
}
