package store

import (
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/git"
)

// Committed reports whether HEAD has the file of a note or a dead end.
func (v *Cites) Committed(ref schemas.Ref) bool {
	head := v.s.Git().Commit
	if head == "" {
		return false
	}
	return v.p.cites.committed.Latest(head, func() map[string]bool {
		paths, _ := v.p.repo.Fields("ls-tree", "-r", "-z", "--name-only", head, "--",
			schemas.Folder+"/"+schemas.KindNote.Dir(), schemas.Folder+"/"+schemas.KindDeadend.Dir())
		committed := make(map[string]bool, len(paths))
		for _, path := range paths {
			committed[path] = true
		}
		return committed
	})[ref.Kind.Path(ref.ID)]
}

// Includes reports whether HEAD has the work that was under way on a branch when it was at a commit: all
// of the branch, or a later commit of it. For a branch that is gone, the commit itself is enough.
func (v *Cites) Includes(was schemas.GitState) bool {
	renames := v.renames()
	if renames == nil || !git.IsCommitID(was.Commit) {
		return false
	}
	tip := v.p.repo.Tip(was.Branch)
	head := v.s.Git().Commit
	return renames.Remember(schemas.ShortDigest(16, "includes", was.Commit, tip, head), func() bool {
		if tip == "" {
			return v.mergeBase(was.Commit, head) == was.Commit
		}
		base := v.mergeBase(tip, head)
		return base == tip || base != "" && base != was.Commit && v.mergeBase(was.Commit, base) == was.Commit
	})
}

func (v *Cites) mergeBase(a, b string) string {
	base, _ := v.p.repo.Run("merge-base", a, b) // It fails if there is none.
	return strings.TrimSpace(string(base))
}
