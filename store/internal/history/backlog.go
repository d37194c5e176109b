package history

import (
	"os"
	"path/filepath"

	"github.com/cairn/cairn/schemas"
)

// owedExt marks an empty file that stands for a revision which could not be logged.
const owedExt = ".owed"

// Owe notes that a record was saved with no revision. An empty file often still fits on a full disk.
func (s Store) Owe(ref schemas.Ref) {
	if s.makeDirs(ref.Kind) != nil {
		return
	}
	if file, err := openRegular(filepath.Join(s.kindDir(ref.Kind), ref.ID+owedExt), os.O_WRONLY|os.O_CREATE); err == nil {
		_ = file.Close()
	}
}

// Empty reports whether the store has nothing to hand over.
func (s Store) Empty() bool {
	logged, _ := s.Refs()
	owed, _ := s.refs(owedExt)
	return len(logged)+len(owed) == 0
}

// MoveTo hands every log over to another store, and removes this one. Present gives a revision that is owed.
func (s Store) MoveTo(other Store, present func(schemas.Ref) schemas.Revision) error {
	refs, err := s.Refs()
	if err != nil {
		return err
	}
	for _, ref := range refs {
		var revisions []schemas.Revision
		_, err := s.Walk(ref, func(revision schemas.Revision) {
			if !revision.Unconfirmed {
				revisions = append(revisions, revision)
			}
		})
		if err == nil {
			err = other.Append(revisions)
		}
		if err == nil {
			err = os.Remove(s.path(ref))
		}
		if err != nil {
			return err
		}
	}
	owed, err := s.refs(owedExt)
	if err != nil {
		return err
	}
	for _, ref := range owed {
		if revision := present(ref); revision.Content != nil {
			if err := other.Append([]schemas.Revision{revision}); err != nil {
				return err
			}
		}
	}
	return os.RemoveAll(s.Dir)
}
