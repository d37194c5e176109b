package scopemoves

import (
	"path/filepath"

	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
)

// Unstaged follows the patterns whose file or folder was moved behind git's back, as by a plain mv.
// It starts no process while each is in its place.
func Unstaged(repo git.Repo, patterns []string) (map[string][]string, error) {
	absent := map[string]bool{}
	var anchors []string
	for _, pattern := range patterns {
		anchor, _ := glob.Anchor(pattern)
		if _, asked := absent[anchor]; asked || anchor == "" {
			continue
		}
		_, err := disk.Lstat(filepath.Join(repo.Work, anchor))
		absent[anchor] = disk.Absent(err)
		if absent[anchor] {
			anchors = append(anchors, anchor)
		}
	}
	if len(anchors) == 0 {
		return nil, nil
	}
	renames, err := repo.UnstagedRenames(anchors)
	if len(renames) == 0 {
		return nil, err
	}
	moved := map[string][]string{}
	for _, pattern := range patterns {
		if anchor, _ := glob.Anchor(pattern); absent[anchor] {
			moved[pattern] = renamed(repo, git.Removal{}, renames, pattern)
		}
	}
	return moved, nil
}
