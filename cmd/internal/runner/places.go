package runner

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/paths"
)

// What stands for this machine's folders in all that is stored, hashed or shared.
const (
	projectToken = "<cairn:project>"
	homeToken    = "<cairn:home>"
)

// places are the folders that differ between worktrees and machines.
type places struct{ project, home string }

func placesOf(root string) places {
	home, _ := os.UserHomeDir()
	home = filepath.Clean(home)
	if filepath.Dir(home) == home {
		home = ""
	}
	return places{project: root, home: home}
}

// hide puts tokens in the place of this machine's folders. One may lie inside the other, so the longer goes first.
func (p places) hide(text string) string {
	if len(p.home) > len(p.project) {
		text = paths.ReplaceFolder(text, p.home, homeToken)
	}
	text = paths.ReplaceFolder(text, p.project, projectToken)
	return paths.ReplaceFolder(text, p.home, homeToken)
}

// show puts this machine's folders back, so that a replayed path leads into the present worktree.
func (p places) show(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, projectToken, p.project), homeToken, p.home)
}

// inJSON applies hide or show to the strings of a JSON text.
func inJSON(data []byte, change func(string) string) json.RawMessage {
	return plain.RewriteStrings(data, func(_, text string) string { return change(text) })
}
