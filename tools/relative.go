package tools

import (
	"encoding/json"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/paths"
)

// withRelativePaths rewrites the project's own absolute paths in a call's text,
// as a pasted stack trace has them, so that no record names a folder of one machine.
func withRelativePaths(arguments json.RawMessage, root string) json.RawMessage {
	// A root such as /app is more likely a route, or part of another path.
	if strings.Count(filepath.ToSlash(root), "/") < 2 {
		return arguments
	}
	return plain.RewriteStrings(arguments, func(_, text string) string {
		text = paths.ReplaceFolder(text, "file://"+root, ".")
		return paths.ReplaceFolder(text, root, ".")
	})
}
