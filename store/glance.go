package store

import (
	"maps"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/index"
)

// Glance lets a process that runs on each tool call find rules, notes and dead ends without a sweep, as long as their
// folders' stamps show no change. It then misses a file that was edited in place, and the notes of other worktrees.
// What it finds is still read from the disk. Call it before any other use of the catalog.
func (v *Catalog) Glance() {
	v.prepare(func(x *index.Index) map[schemas.Kind]error {
		v.p.catalog.glancing = true
		if x.Glance() {
			return nil
		}
		return x.SweepAndVouch()
	})
}

// SweepForGlances checks every rule, note and dead end, so that later glances see those that were edited in place.
func (v *Catalog) SweepForGlances() { v.prepare((*index.Index).SweepAndVouch) }

func (v *Catalog) prepare(update func(*index.Index) (unlisted map[schemas.Kind]error)) {
	x := v.sweptIndex()
	c := &v.p.catalog
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.Copy(c.unlisted, update(x))
	c.swept = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.swept, index.GlancedKinds))))
}
