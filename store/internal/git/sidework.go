package git

import (
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

var (
	merged     = lazy.Regexp(`^(?:merge (.+?): |commit \(merge\): Merge (?:remote-tracking )?branch '([^']+)')`)
	returnedTo = lazy.Regexp(`^(?:pull|rebase)\b.*: returning to refs/heads/(\S+)$`)
)

// trunks are the usual names of the branch that collects everyone's work.
var trunks = []string{"main", "master", "trunk", "develop", "dev", "FETCH_HEAD", "@{u}", "@{upstream}"}

// maxSideCommits keeps the command line within what Windows takes.
const maxSideCommits = 500

func isTrunk(branch string) bool { return slices.Contains(trunks, path.Base(branch)) }

// sideMerges lists the merges of branches other than a trunk that are among the commits.
func sideMerges(commits schemas.Commits, ofHead []reflogEntry) (merges []schemas.Merge) {
	for _, entry := range ofHead {
		names := merged().FindStringSubmatch(entry.subject)
		_, since := commits.Parents[entry.To]
		if since && names != nil && !isTrunk(names[1]+names[2]) {
			merges = append(merges, schemas.Merge{Arrival: entry.Arrival, By: entry.by})
		}
	}
	return merges
}

// sideFiles lists the files that this worktree has committed off a trunk since it was first at base.
// The commits themselves may be gone from HEAD, as after a squash on a hosting site.
func (r Repo) sideFiles(commits schemas.Commits, base string, ofHead []reflogEntry) ([]string, error) {
	var made []string
	branch := firstBranch(ofHead)
	begun := false
	for _, entry := range slices.Backward(ofHead) {
		names := switched().FindStringSubmatch(entry.subject)
		if names == nil {
			names = returnedTo().FindStringSubmatch(entry.subject)
		}
		if names != nil {
			branch = names[len(names)-1]
		}
		if begun && branch != "" && !isTrunk(branch) && committed().MatchString(entry.subject) && !commits.MadeHere[entry.To] {
			made = append(made, entry.To)
		}
		begun = begun || entry.To == base
	}
	if len(made) == 0 {
		return nil, nil
	}
	show := []string{"log", "-z", "--no-walk", "--format=", "--name-only", "--no-renames", "--no-relative", "--ignore-submodules=none"}
	out, err := r.Run(slices.Concat(show, made[max(len(made)-maxSideCommits, 0):], []string{"--"})...)
	return r.inProject(strings.Split(string(out), "\x00")), err
}

// firstBranch names the branch on which HEAD's log starts, or gives "" if HEAD never left it.
func firstBranch(ofHead []reflogEntry) string {
	for _, entry := range slices.Backward(ofHead) {
		names := switched().FindStringSubmatch(entry.subject)
		if names != nil {
			return names[1]
		}
	}
	return ""
}
