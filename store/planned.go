package store

import "github.com/cairn/cairn/schemas"

// PlannedTaskIDs lists the tasks that are parked, sorted, without reading them.
func (v *Catalog) PlannedTaskIDs() []string {
	return v.Listed(schemas.KindTask, string(schemas.Planned))
}
