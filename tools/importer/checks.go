package importer

import (
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/internal/discover"
)

// Checks proposes the project's checks. Their ids are stable.
func Checks(s *store.Snapshot) discover.Proposals { return discover.Checks(s) }
