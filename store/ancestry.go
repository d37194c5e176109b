package store

import (
	"bytes"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/internal/history"
	"github.com/cairn/cairn/store/record"
)

// CommonTask gives a version of a task from which both this worktree's and a sibling's descend, or nil if none is known.
func (v *Team) CommonTask(version schemas.SiblingTask) *schemas.Task {
	ref := schemas.Ref{Kind: schemas.KindTask, ID: version.Task.ID}
	worktrees := v.siblings()
	if at := slices.IndexFunc(worktrees, func(w *sibling) bool { return w.project.repo.WorktreeID() == version.WorktreeID }); at >= 0 {
		there := worktrees[at].project.Snapshot()
		if there.grewFrom(v.s, ref) {
			own, _ := v.s.Task(ref.ID)
			return own
		}
		if v.s.grewFrom(there, ref) {
			return version.Task
		}
	}
	return v.committedInCommon(ref.ID, version.Commit)
}

// grewFrom reports whether history shows that Cairn's own writes led from the other worktree's present file to this one's.
// A change from outside breaks the line, since it may have been git going back.
func (s *Snapshot) grewFrom(other *Snapshot, ref schemas.Ref) bool {
	start, _ := other.Raw(ref)
	end, _ := s.Raw(ref)
	startDigest := history.Digest(start)
	last := ""
	descends := false
	_, err := s.p.ownHistory().Walk(ref, func(revision schemas.Revision) {
		last = revision.Digest
		descends = last == startDigest || descends && revision.Source == schemas.SourceCairn
	})
	return err == nil && start != nil && descends && last == history.Digest(end)
}

func (v *Team) committedInCommon(id, commit string) *schemas.Task {
	if !git.IsCommitID(commit) {
		return nil
	}
	base, err := v.p.repo.Run("merge-base", "HEAD", commit)
	if err != nil {
		return nil
	}
	data, err := v.p.repo.Run("cat-file", "blob", string(bytes.TrimSpace(base))+":./"+schemas.KindTask.Path(id))
	if err != nil {
		return nil
	}
	task, _ := record.ParseTask(id, data)
	return task
}
