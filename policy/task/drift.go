package task

import (
	"maps"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
)

// seenChars of a digest are enough to notice a change, and keep the record's diffs short.
const seenChars = 12

// Observe notes the branch, the commit and the task's own files as they are now.
func Observe(r Reader, t *schemas.Task) {
	t.Git = r.Git()
	t.Seen = nil
	for _, path := range t.ScopePaths() {
		if digest, known := shortDigestOf(r, path); known {
			if t.Seen == nil {
				t.Seen = map[string]string{}
			}
			t.Seen[path] = digest
		}
	}
}

func shortDigestOf(r Reader, path string) (digest string, known bool) {
	state := r.File(path)
	digest = state.Digest
	if state.Dir {
		digest = r.FolderDigest(path)
	}
	known = digest != "" || !state.Exists && state.Denied == "" && !glob.HasWildcard(path)
	return digest[:min(len(digest), seenChars)], known
}

// DriftReader also knows the repository's commits.
type DriftReader interface {
	Reader
	CommitsSince(commit string) []string
}

// Drift is what moved since the task's last checkpoint, or nil if nothing did.
func Drift(r DriftReader, t *schemas.Task) *schemas.Drift {
	drift := schemas.Drift{Files: MovedFiles(r, t)}
	head := r.Git()
	if t.Git.Branch != head.Branch {
		drift.FromBranch = t.Git.Branch
	}
	if t.Git.Commit != head.Commit && t.Git.Commit != "" {
		drift.FromCommit = t.Git.Commit
		drift.Commits = r.CommitsSince(t.Git.Commit)
	}
	if drift.FromBranch == "" && drift.FromCommit == "" && len(drift.Files) == 0 {
		return nil
	}
	return &drift
}

// MovedFiles lists the task's own files that differ from its last checkpoint, committed or not.
func MovedFiles(r Reader, t *schemas.Task) []string {
	var moved []string
	for _, path := range slices.Sorted(maps.Keys(t.Seen)) {
		switch now, known := shortDigestOf(r, path); {
		case !known || now == t.Seen[path]:
		case now == "":
			moved = append(moved, "deleted "+path)
		case t.Seen[path] == "":
			moved = append(moved, "created "+path)
		default:
			moved = append(moved, "changed "+path)
		}
	}
	return moved
}
