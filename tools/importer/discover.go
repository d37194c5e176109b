package importer

import (
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/internal/discover"
)

// Discover proposes checks and facts from the project's build files. Their ids are stable.
func Discover(s *store.Snapshot) []*schemas.Item { return discover.Items(s) }
