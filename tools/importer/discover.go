package importer

import (
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/internal/discover"
)

// Discover proposes checks and facts from the build files of the project at root. Their ids are stable.
func Discover(root string) []*schemas.Item {
	project, err := store.Open(root)
	if err != nil {
		return nil
	}
	return discover.Items(project.Snapshot())
}
