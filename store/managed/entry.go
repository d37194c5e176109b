package managed

import (
	"os"
	"path/filepath"
	"strings"
)

// EntryName is EntryFile as a project spells it. Two spellings side by side could not be checked out on macOS or Windows.
func EntryName(root string) string {
	if _, err := os.Lstat(filepath.Join(root, EntryFile)); err == nil {
		return EntryFile
	}
	entries, _ := os.ReadDir(root) // A folder that cannot be listed shows no other spelling.
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), EntryFile) {
			return entry.Name()
		}
	}
	return EntryFile
}
