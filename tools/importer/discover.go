package importer

import (
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/internal/discover"
)

// Discover words the facts that format 1 took from the build files, as those files are now. Their ids are stable.
func Discover(s *store.Snapshot) []*schemas.Item {
	items := discover.Items(s)
	for _, item := range items {
		item.Origin = stamped(item.Origin, item.Digest)
	}
	return items
}
