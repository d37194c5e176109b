// Package scopemoves finds where git's renames took the files that a pattern named.
package scopemoves

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/internal/git"
)

// maxRenames is how many renames in a row are followed.
const maxRenames = 8

// Moves is the outcome of a search.
type Moves struct {
	// Moved has a key for each pattern that names no tracked file, or only what a move left behind. Its value names the
	// same files as they are called now, if any are left. In the second case that includes the pattern itself.
	Moved map[string][]string `json:"moved"`
	// Stayed has a digest of each small folder that no move explains. While that holds, history is not searched again.
	Stayed map[string]string `json:"stayed,omitempty"`
}

// Find follows patterns through git's renames. Approved says when each was first approved, of those that were.
func Find(repo git.Repo, patterns []string, approved map[string]time.Time, earlier Moves) (Moves, error) {
	if len(patterns) == 0 {
		return Moves{}, nil
	}
	tracked, _, err := repo.Tracked()
	if err != nil {
		return Moves{}, err
	}
	slices.Sort(tracked)
	moves := Moves{Moved: map[string][]string{}, Stayed: map[string]string{}}
	for _, pattern := range patterns {
		if !namesAny(pattern, tracked) {
			moves.Moved[pattern] = []string{pattern}
		}
	}
	if err := moves.followShims(repo, approved, tracked, earlier); err != nil {
		return Moves{}, err
	}
	return moves, follow(repo, moves.Moved, tracked)
}

// follow replaces each of the found names that has no tracked file by what its files are called now.
func follow(repo git.Repo, found map[string][]string, tracked []string) error {
	gone := func(pattern string) bool { return !namesAny(pattern, tracked) }
	for range maxRenames {
		var lost []string
		for _, now := range found {
			lost = append(lost, now...)
		}
		next, err := step(repo, slices.DeleteFunc(lost, func(pattern string) bool { return !gone(pattern) }))
		if err != nil {
			return err
		}
		for pattern, names := range found {
			found[pattern] = nil
			for _, name := range names {
				if gone(name) {
					found[pattern] = schemas.Union(found[pattern], next[name]...)
				} else {
					found[pattern] = schemas.Union(found[pattern], name)
				}
			}
		}
		if len(next) == 0 {
			break
		}
	}
	return nil
}

func namesAny(pattern string, sorted []string) bool { return len(named(pattern, sorted, 1)) > 0 }

// named gives the first of the files that a pattern names.
func named(pattern string, sorted []string, limit int) (files []string) {
	anchor, _ := glob.Anchor(pattern)
	first, _ := slices.BinarySearch(sorted, anchor)
	for _, file := range sorted[first:] {
		if !strings.HasPrefix(file, anchor) || len(files) == limit {
			break
		}
		if glob.Match(pattern, file) {
			files = append(files, file)
		}
	}
	return files
}

// step follows each pattern through the last removal of its files.
func step(repo git.Repo, lost []string) (map[string][]string, error) {
	var anchors []string
	for _, pattern := range lost {
		// With no folder to start from, git would have to compare every commit whole.
		if anchor, _ := glob.Anchor(pattern); anchor != "" {
			anchors = append(anchors, anchor)
		}
	}
	if len(anchors) == 0 {
		return nil, nil
	}
	removals, err := repo.Removals(anchors, time.Time{})
	next := map[string][]string{}
	for _, removal := range removals {
		var renames map[string]string
		slices.Sort(removal.Files)
		lost = slices.DeleteFunc(lost, func(pattern string) bool {
			if !namesAny(pattern, removal.Files) {
				return false
			}
			if renames == nil {
				var failed error
				renames, failed = repo.Renames(removal)
				err = errors.Join(err, failed)
			}
			next[pattern] = renamed(repo, removal, renames, pattern)
			return true
		})
	}
	return next, err
}

// renamed moves a pattern to the folder that took its files, if that folder is new.
// Files that joined an older folder are named one by one, so that the pattern does not come to cover their neighbours.
func renamed(repo git.Repo, removal git.Removal, renames map[string]string, pattern string) (now []string) {
	anchor, _ := glob.Anchor(pattern)
	isNew := map[string]bool{}
	for _, was := range slices.Sorted(maps.Keys(renames)) {
		if !glob.Match(pattern, was) {
			continue
		}
		name := renames[was]
		folder, sameBelow := strings.CutSuffix(name, strings.TrimPrefix(was, anchor))
		if anchor != "" && sameBelow {
			if _, asked := isNew[folder]; !asked {
				isNew[folder] = !repo.ExistedBefore(removal, folder)
			}
			if isNew[folder] {
				name = folder + strings.TrimPrefix(pattern, anchor)
			}
		}
		now = append(now, name)
	}
	slices.Sort(now)
	return slices.Compact(now)
}
