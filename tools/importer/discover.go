package importer

import (
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/internal/discover"
)

// Discover proposes checks and facts from the project's build files. Their ids are stable.
func Discover(s *store.Snapshot) []*schemas.Item {
	items := discover.Items(s)
	for _, item := range items {
		if item.Kind == schemas.ItemFact {
			item.Origin = stamped(item.Origin, item.Digest)
		}
	}
	return items
}
