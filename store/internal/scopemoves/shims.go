package scopemoves

import (
	"maps"
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/internal/git"
)

// maxShimFiles is the most files that a folder can hold and still be what a move left behind, such as an index that re-exports.
const maxShimFiles = 3

// smallFolders gives the tracked files of each pattern that starts at a folder and names no more than a shim has.
func smallFolders(approved map[string]time.Time, tracked []string) map[string][]string {
	small := map[string][]string{}
	for pattern := range approved {
		anchor, _ := glob.Anchor(pattern)
		if anchor == "" {
			continue
		}
		files := named(pattern, tracked, maxShimFiles+1)
		if len(files) > 0 && len(files) <= maxShimFiles && files[0] != anchor {
			small[pattern] = files
		}
	}
	return small
}

// followShims follows each pattern that lost more files to one rename than it has left. A move before the approval
// does not count, since the owner then meant what was left.
func (m *Moves) followShims(repo git.Repo, approved map[string]time.Time, tracked []string, earlier Moves) error {
	small := smallFolders(approved, tracked)
	var anchors []string
	var since time.Time
	for pattern, files := range small {
		m.Stayed[pattern] = schemas.ShortDigest(8, append(files, approved[pattern].UTC().String())...)
		if earlier.Stayed[pattern] == m.Stayed[pattern] {
			delete(small, pattern)
			continue
		}
		anchor, _ := glob.Anchor(pattern)
		anchors = append(anchors, anchor)
		if len(anchors) == 1 || approved[pattern].Before(since) {
			since = approved[pattern]
		}
	}
	if len(small) == 0 {
		return nil
	}

	removals, err := repo.Removals(anchors, since)
	if err != nil {
		return err
	}
	for _, removal := range removals {
		var renames map[string]string
		slices.Sort(removal.Files)
		for pattern, left := range small {
			tooEarly := removal.Commit != "" && removal.At.Before(approved[pattern].Truncate(time.Second))
			if tooEarly || len(named(pattern, removal.Files, len(left)+1)) <= len(left) {
				continue
			}
			if renames == nil {
				renames, err = repo.Renames(removal)
				if err != nil {
					return err
				}
			}
			gone := maps.Clone(renames)
			maps.DeleteFunc(gone, func(was, now string) bool { return !glob.Match(pattern, was) || glob.Match(pattern, now) })
			if len(gone) > len(left) {
				m.Moved[pattern] = append([]string{pattern}, renamed(repo, removal, gone, pattern)...)
				delete(m.Stayed, pattern)
				delete(small, pattern)
			}
		}
	}
	return nil
}
