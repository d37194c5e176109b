package store

import (
	"encoding/json"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/managed"
)

// ChangedByInit gives those of the files that differ from a commit only by what `cairn init` put there.
func (v *Repo) ChangedByInit(base string, changed []string) (files []string) {
	if len(changed) == 0 {
		return nil
	}
	committed := func(file string) string {
		if !git.IsCommitID(base) {
			return ""
		}
		data, _ := v.p.repo.Run("cat-file", "blob", base+":./"+file) // A file that the commit lacks is empty.
		return string(data)
	}
	present := func(file string) string {
		data, _ := os.ReadFile(v.p.Path(file))
		return string(data)
	}
	now := receiptEntries(present(managed.ReceiptFile))
	edited := slices.DeleteFunc(slices.Clone(changed), func(file string) bool { return now[file] == nil })
	if len(edited) == 0 {
		return nil
	}
	then := receiptEntries(committed(managed.ReceiptFile))
	for _, file := range edited {
		switch {
		case reflect.DeepEqual(then[file], now[file]) && file != managed.EntryFile:
			// Init has not written there since. The entry file's digest is not in the receipt.
		case path.Ext(file) == ".json", !v.s.Files.File(file).Exists:
			// A client's settings have no markers, so the receipt is all there is to go by.
			if !reflect.DeepEqual(then[file], now[file]) {
				files = append(files, file)
			}
		case slices.Equal(wordsOutsideBlocks(committed(file)), wordsOutsideBlocks(present(file))):
			files = append(files, file)
		}
	}
	return files
}

// receiptEntries gives what init's receipt says of each file. One that cannot be read says nothing.
func receiptEntries(text string) map[string]any {
	var receipt struct {
		Files map[string]any `json:"files"`
	}
	_ = json.Unmarshal([]byte(text), &receipt)
	return receipt.Files
}

func wordsOutsideBlocks(text string) []string {
	for _, block := range []managed.Block{managed.Markdown(""), managed.Hashed("")} {
		text, _ = block.Remove(text) // With broken markers it stays as it is.
	}
	return strings.Fields(text)
}
