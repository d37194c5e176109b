// Package restore shows the history of records, and brings back lost work and earlier revisions.
package restore

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/policy/recovery"
	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/tools/merging"
)

// Run lists, restores or dismisses lost work, or puts records back to a revision. Names narrow the request.
func Run(ctx context.Context, project *store.Project, names []string, request schemas.RestoreRequest) (schemas.RestoreResult, error) {
	result := schemas.RestoreResult{Action: request.Action, Records: []schemas.LostRecord{}}
	s := project.Snapshot()
	for _, name := range names {
		ref, err := find(s, name)
		if err != nil {
			return result, err
		}
		request.Refs = append(request.Refs, ref)
	}
	lost, err := wanted(s, request)
	switch {
	case err != nil:
		return result, err
	case request.Action == schemas.RestoreListed:
		for _, work := range lost {
			result.Records = append(result.Records, work.LostRecord)
		}
		return result, nil
	case len(lost) == 0 && len(request.Refs) == 0:
		return result, nil
	}

	err = project.Write(ctx, func(tx *store.Tx) error {
		err := apply(tx, request, &result)
		result.Notices = slices.Compact(tx.Notices)
		return err
	})
	if err != nil && len(result.Records) > 0 {
		err = fmt.Errorf("after %d records were %s: %w", len(result.Records), result.Action, err)
	}
	return result, err
}

func wanted(s *store.Snapshot, request schemas.RestoreRequest) ([]store.Lost, error) {
	if request.Revision != 0 { // That needs no search.
		return nil, nil
	}
	lost, err := s.History.Lost()
	lost = slices.DeleteFunc(lost, func(work store.Lost) bool { return !recovery.Wants(request, work.LostRecord) })
	slices.SortStableFunc(lost, func(a, b store.Lost) int { return recovery.Order(a.LostRecord, b.LostRecord) })
	return lost, err
}

// apply searches again, since another process may have written before the lock was taken.
func apply(tx *store.Tx, request schemas.RestoreRequest, result *schemas.RestoreResult) error {
	lost, err := wanted(tx.Snapshot, request)
	if err != nil {
		return err
	}
	act := func(work store.Lost) error { return bringBack(tx, work) }
	if request.Action == schemas.RestoreDismissed {
		act = tx.Dismiss
	}
	for _, work := range lost {
		if err := act(work); err != nil {
			return err
		}
		result.Records = append(result.Records, work.LostRecord)
	}
	for _, ref := range recovery.Reverts(request, result.Records) {
		revision, err := tx.History.Revision(ref, request.Revision)
		if err != nil {
			return err
		}
		changed, err := tx.Revert(revision)
		if err != nil {
			return err
		}
		if changed {
			result.Records = append(result.Records, schemas.LostRecord{Ref: ref, Revision: revision.Number, At: revision.At})
		}
	}
	return nil
}

// bringBack writes lost work byte for byte. If its task has gone on since, it merges the two, so that neither is lost.
func bringBack(tx *store.Tx, work store.Lost) error {
	sides, err := tx.History.LostVersions(work)
	if err != nil {
		return err
	}
	if work.Ref.Kind == schemas.KindTask && sides.Ours != nil {
		merged, outcome := merging.Files(work.Ref.ID, sides)
		if outcome.Merged {
			tx.Notices = append(tx.Notices, outcome.String()+". It had changed since.")
			return tx.Recover(work, merged)
		}
		tx.Notices = append(tx.Notices, outcome.String()+". The version that was replaced is in `cairn log`.")
	}
	return tx.Recover(work, sides.Theirs)
}
