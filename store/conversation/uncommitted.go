package conversation

import (
	"maps"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// askedAt has, for each version of a trail, the commit at which some of its edits were last found uncommitted, or "" once none was.
type askedAt map[string]string

// Uncommitted gives the ids of those of a worktree's trails whose edits are not all committed. Git is asked of a trail
// once for each commit, and no more once its work is in.
func Uncommitted(s *store.Snapshot, trails []schemas.Trail) (ids []string) {
	if len(trails) == 0 {
		return nil
	}
	p := s.Project()
	path := filepath.Join(stateFolder(p), "uncommitted-"+schemas.ShortDigest(12, p.Root)+".json")
	before, _ := load[askedAt](path)
	now := askedAt{}
	head := s.Git().Commit
	for _, t := range trails {
		version := schemas.ShortDigest(12, slices.Concat([]string{t.ID, t.EditedOn}, t.Edited)...)
		at, known := before[version]
		if !known || at != "" && at != head {
			left, err := s.Repo.Uncommitted(t.Edited)
			if err != nil {
				continue // Git is asked again in the next call.
			}
			at = ""
			if len(left) > 0 {
				at = head
			}
		}
		now[version] = at
		if at != "" {
			ids = append(ids, t.ID)
		}
	}
	if !maps.Equal(before, now) {
		_ = save(path, now) // Without it, git is only asked again.
	}
	return ids
}
