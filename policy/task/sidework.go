package task

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
)

// sideWork lists the files that the user changed on another branch, and that have since arrived here: a subagent's
// merged branch, or a pull request that came back with a pull. Git cannot say whether that was work on this task,
// so it counts as such, and its rules and checks apply.
func sideWork(commits schemas.Commits) []string {
	committedHere := map[string]bool{}
	for _, file := range commits.SideFiles {
		committedHere[file] = true
	}
	mergedBy := map[string]string{}
	for _, merge := range commits.SideMerges {
		for id := range ancestors(commits, merge.To, ancestors(commits, merge.From, nil)) {
			mergedBy[id] = merge.By
		}
	}
	var files []string
	for _, commit := range commits.List {
		by, merged := mergedBy[commit.ID]
		own := merged && strings.EqualFold(by, commit.Author)
		for _, file := range commit.Files {
			if (own || committedHere[file]) && !scope.Applies([]string{schemas.Folder}, []string{file}) {
				files = append(files, file)
			}
		}
	}
	slices.Sort(files)
	return slices.Compact(files)
}
