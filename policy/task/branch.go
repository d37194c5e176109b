package task

import (
	"cmp"
	"slices"

	"github.com/cairn/cairn/policy/scope"
	"github.com/cairn/cairn/schemas"
)

// BranchWork is what was done on a branch, by anyone, with or without a task.
type BranchWork struct {
	// Since names the branch that it left. If it is empty, that is unknown and Changed has only what is uncommitted.
	Since string
	// Base is the commit that Changed is counted from.
	Base    string
	Changed []string
}

// WorkOnBranch lists what changed since the branch left its upstream or the default branch, Cairn's own set-up aside.
func WorkOnBranch(r ChangeReader) BranchWork {
	head := r.Git()
	start := startOf(head.Branch, r.Forks())
	if start.Commit == "" {
		start = schemas.Fork{Commit: head.Commit}
	}
	changed, err := r.ChangedSince(start.Commit)
	if err != nil {
		return BranchWork{}
	}
	return BranchWork{Since: start.Name, Base: start.Commit, Changed: withoutSetUp(r, start.Commit, changed)}
}

// AdoptBranch makes all that the branch has so far a task's work.
func AdoptBranch(r Reader, t *schemas.Task) {
	head := r.Git()
	start := startOf(head.Branch, r.Forks()).Commit
	t.BaseCommit = cmp.Or(start, head.Commit)
	if start != head.Commit {
		t.AdoptedCommit = head.Commit
	}
}

// StartUnknown reports whether some of a task's work may lie before its base commit.
func StartUnknown(t *schemas.Task) bool {
	return t.AdoptedCommit != "" && t.AdoptedCommit == t.BaseCommit
}

// WrittenByHand reports whether a person made the task's file, so that nothing says where its work began.
func WrittenByHand(t *schemas.Task) bool { return t.BaseCommit == "" && t.CreatedAt.IsZero() }

// startOf prefers the upstream, unless that is the branch's own copy: pushing work does not prove it.
func startOf(branch string, forks schemas.Forks) schemas.Fork {
	upstream := forks.Upstream
	ownCopy := upstream.Branch == branch || forks.Pushed
	// Compared with itself, a branch would seem to have no commits.
	hasDefault := forks.Default.Name != "" && (forks.Default.Remote || forks.Default.Branch != branch)
	if hasDefault && (upstream.Commit == "" || ownCopy) {
		return forks.Default
	}
	if ownCopy {
		return schemas.Fork{} // A clone of this one branch cannot tell where it began.
	}
	return upstream
}

func withoutSetUp(r ChangeReader, since string, changed []string) []string {
	setUp := r.ChangedByInit(since, changed)
	return slices.DeleteFunc(changed, func(file string) bool { return slices.Contains(setUp, file) })
}

// MayBelongTo reports whether the work could be a task's: the task writes one of its files, or there is nothing to tell by.
func (w BranchWork) MayBelongTo(t *schemas.Task) bool {
	paths := t.WritePaths()
	// With no fork to count from, the task's work may lie in commits that Changed leaves out.
	unseen := w.Since == "" && t.BaseCommit != w.Base
	return len(paths) == 0 || len(w.Changed) == 0 || unseen || scope.Applies(paths, w.Changed)
}
