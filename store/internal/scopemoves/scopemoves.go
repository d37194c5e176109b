// Package scopemoves finds where git's renames took the files that a pattern named.
package scopemoves

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/internal/git"
)

// maxRenames is how many renames in a row are followed.
const maxRenames = 8

// Find has a key for each pattern that names no tracked file. Its value names the same files as they are called now, if any are left.
func Find(repo git.Repo, patterns []string) (map[string][]string, error) {
	if len(patterns) == 0 {
		return nil, nil
	}
	tracked, _, err := repo.Tracked()
	if err != nil {
		return nil, err
	}
	slices.Sort(tracked)
	gone := func(pattern string) bool { return !namesAny(pattern, tracked) }
	found := map[string][]string{}
	for _, pattern := range patterns {
		if gone(pattern) {
			found[pattern] = []string{pattern}
		}
	}
	for range maxRenames {
		var lost []string
		for _, now := range found {
			lost = append(lost, now...)
		}
		next, err := step(repo, slices.DeleteFunc(lost, func(pattern string) bool { return !gone(pattern) }))
		if err != nil {
			return nil, err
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
	return found, nil
}

func namesAny(pattern string, sorted []string) bool {
	anchor, _ := glob.Anchor(pattern)
	first, _ := slices.BinarySearch(sorted, anchor)
	for _, file := range sorted[first:] {
		if !strings.HasPrefix(file, anchor) {
			break
		}
		if glob.Match(pattern, file) {
			return true
		}
	}
	return false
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
	removals, err := repo.Removals(anchors)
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
