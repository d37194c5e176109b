package store

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/plain"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/history"
)

// History is the revisions of records, and the work that the files have lost.
type History struct{ view }

type historyState struct {
	swept sync.Once
}

func (p *Project) ownHistory() history.Worktree { return history.Of(p.Shared(), p.repo) }

// backlog holds the revisions made while the git folder was read-only, or before there was one.
func (p *Project) backlog() (backlog history.Store, waiting bool) {
	backlog = history.In(p.Local())
	return backlog, p.repo.Exists() && backlog.Exists()
}

// catchUpHistory needs the write lock.
func (p *Project) catchUpHistory() error {
	backlog, waiting := p.backlog()
	if !waiting {
		return nil
	}
	s := p.Snapshot()
	return backlog.MoveTo(p.ownHistory().Store, func(ref schemas.Ref) schemas.Revision {
		content, _ := s.Raw(ref) // One that cannot be read is a problem of its own.
		return schemas.Revision{Ref: ref, At: time.Now(), Source: schemas.SourceCairn, Git: s.Git(), Content: content}
	})
}

// remember runs a record's write and logs it; nil is an absent file. It needs the write lock.
// A fault in history never fails the write, and a write that fails leaves no revision.
func (p *Project) remember(before []byte, revision schemas.Revision, write func() error) (historyErr, err error) {
	ref := revision.Ref
	own := p.ownHistory()
	behind := p.catchUpHistory()
	written := own.Writing(ref)

	var pending *history.Pending
	var logging sync.WaitGroup
	logging.Go(func() {
		historyErr = behind
		if behind == nil {
			pending, historyErr = own.Begin(before, revision)
		}
		if historyErr != nil && p.repo.Exists() {
			pending, _ = history.In(p.Local()).Begin(before, revision)
		}
	})
	// The syncs overlap, but a reader must not find a file gone before history expects it.
	if revision.Content == nil {
		logging.Wait()
	}
	err = write()
	logging.Wait()

	switch {
	case pending == nil:
		if err == nil && p.repo.Exists() {
			history.In(p.Local()).Owe(ref)
		}
	case err != nil:
		pending.Abandon()
	default:
		historyErr = errors.Join(historyErr, pending.Confirm())
		written()
	}
	return historyErr, err
}

// rememberAll logs revisions whose files are already written, oldest first. It needs the write lock.
func (p *Project) rememberAll(revisions []schemas.Revision) error {
	err := p.catchUpHistory()
	if err == nil {
		err = p.ownHistory().Append(revisions)
	}
	if err != nil && p.repo.Exists() {
		_ = history.In(p.Local()).Append(revisions)
	}
	return err
}

// historyOf is the history that knows a record: this worktree's or, if that has none, the latest of another's.
func (p *Project) historyOf(ref schemas.Ref) history.Store {
	own := p.ownHistory()
	if backlog, _ := p.backlog(); own.Has(ref) || backlog.Has(ref) {
		return own.Store
	}
	best := own.Store
	newest := time.Time{}
	for _, other := range own.All() {
		if latest, err := other.Latest(ref); err == nil && latest.At.After(newest) {
			best, newest = other, latest.At
		}
	}
	return best
}

// walkHistory visits a record's revisions with their content, oldest first.
func (p *Project) walkHistory(ref schemas.Ref, visit func(schemas.Revision)) error {
	if !fileID(ref.ID) {
		return nil
	}
	var last schemas.Revision
	_, err := p.historyOf(ref).Walk(ref, func(revision schemas.Revision) {
		last = revision
		visit(revision)
	})
	if backlog, waiting := p.backlog(); waiting && err == nil {
		_, err = backlog.Walk(ref, func(revision schemas.Revision) {
			if revision.Digest != last.Digest {
				revision.Number = last.Number + 1
				last = revision
				visit(revision)
			}
		})
	}
	if err != nil {
		return fmt.Errorf("cannot read the history of %s: %s", ref.Kind.Path(ref.ID), disk.Cause(err))
	}
	return nil
}

// Revisions lists a record's latest revisions, oldest first: at most limit, or all if it is 0.
// Each says what it changed, and has no content.
func (v *History) Revisions(ref schemas.Ref, limit int) ([]schemas.Revision, error) {
	var describer history.Describer
	var revisions []schemas.Revision
	describe := func(revision *schemas.Revision) {
		for _, field := range describer.Changes(*revision) {
			revision.Changes = append(revision.Changes, plain.Joined(": ", field.Label, field.Value))
		}
		revision.Content = nil
	}
	err := v.p.walkHistory(ref, func(revision schemas.Revision) {
		if limit == 0 {
			describe(&revision)
		} else if len(revisions) > limit { // One more is kept, to compare the first with.
			revisions[0], revisions = schemas.Revision{}, revisions[1:]
		}
		revisions = append(revisions, revision)
	})
	if limit == 0 {
		return revisions, err
	}
	for i := range revisions {
		describe(&revisions[i])
	}
	return revisions[max(len(revisions)-limit, 0):], err
}

// Revision gives one revision with its content or, for 0, the latest that is not a deletion.
func (v *History) Revision(ref schemas.Ref, number int) (found schemas.Revision, err error) {
	latest := 0
	err = v.p.walkHistory(ref, func(revision schemas.Revision) {
		latest = revision.Number
		if latest == number || number == 0 && !revision.Deleted && !revision.Unconfirmed {
			found = revision
		}
	})
	switch {
	case err != nil:
		return found, err
	case found.Number == 0:
		return found, schemas.BadInput("revision", fmt.Sprintf("history does not hold that revision of %s, whose latest is %d", ref.ID, latest), "take a number from `cairn log`")
	case found.Deleted:
		return found, schemas.BadInput("revision", fmt.Sprintf("revision %d is the deletion of %s", number, ref.ID), "take the one before it")
	}
	return found, nil
}

// Remembered lists the records that this worktree's history knows, deleted ones too.
func (v *History) Remembered() ([]schemas.Ref, error) {
	own := v.p.ownHistory()
	refs, err := own.Refs()
	if backlog, waiting := v.p.backlog(); waiting {
		more, _ := backlog.Refs()
		for _, ref := range more {
			if !own.Has(ref) {
				refs = append(refs, ref)
			}
		}
	}
	if err != nil {
		return nil, errors.New("cannot read history: " + disk.Cause(err))
	}
	return refs, nil
}

// AllRevisions gives every confirmed revision of every record, with its content.
func (v *History) AllRevisions() (map[schemas.Ref][]schemas.Revision, error) {
	refs, err := v.Remembered()
	all := make(map[schemas.Ref][]schemas.Revision, len(refs))
	for _, ref := range refs {
		err = errors.Join(err, v.p.walkHistory(ref, func(revision schemas.Revision) {
			if !revision.Unconfirmed {
				all[ref] = append(all[ref], revision)
			}
		}))
	}
	return all, err
}

// Forget erases a record from the history of every worktree, for good. Delete its file first.
func (tx *Tx) Forget(ref schemas.Ref) (err error) {
	if !fileID(ref.ID) {
		return nil
	}
	for _, store := range append(tx.p.ownHistory().All(), history.In(tx.p.Local())) {
		err = errors.Join(err, store.Forget(ref))
	}
	if err != nil {
		return fmt.Errorf("cannot erase the history of %s: %s", ref.Kind.Path(ref.ID), disk.Cause(err))
	}
	return nil
}
