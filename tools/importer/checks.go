package importer

import (
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/internal/discover"
)

// Checks proposes the project's checks, and reports whether one of them runs tests. Their ids are stable.
func Checks(s *store.Snapshot) (checks []*schemas.Item, tests bool) {
	found := discover.Checks(s)
	return found.Items, found.Tests
}
