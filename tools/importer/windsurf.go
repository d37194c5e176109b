package importer

import (
	"path"

	"github.com/cairn/cairn/tools/internal/rulefile"
)

// windsurfRules reads .windsurfrules, which always applies.
type windsurfRules struct{}

func (windsurfRules) format() string { return "Windsurf" }

func (windsurfRules) claims(_ *input, file string) bool { return isNamed(file, ".windsurfrules") }

func (windsurfRules) read(b *Batch, file string) error {
	return b.readRules(file, path.Dir(file), func(*rulefile.Document) use { return use{} })
}
