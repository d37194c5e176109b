package store

import (
	"slices"

	"github.com/cairn/cairn/schemas"
)

// Log gives the newest revisions of all records, newest first: at most limit, or all if it is 0.
func (v *History) Log(limit int) ([]schemas.Revision, error) {
	refs, err := v.Remembered()
	if err != nil {
		return nil, err
	}
	if _, waiting := v.p.backlog(); limit > 0 && !waiting {
		if refs, err = v.p.ownHistory().LastWritten(limit); err != nil {
			return nil, err
		}
	}
	var log []schemas.Revision
	for _, ref := range refs {
		revisions, err := v.Revisions(ref, limit)
		if err != nil {
			return nil, err
		}
		log = append(log, revisions...)
	}
	slices.SortStableFunc(log, func(a, b schemas.Revision) int { return a.At.Compare(b.At) })
	slices.Reverse(log)
	if limit > 0 {
		log = log[:min(len(log), limit)]
	}
	return log, nil
}

// Knows reports whether a record has a file, or ever had one that history keeps.
func (v *History) Knows(ref schemas.Ref) bool {
	if !fileID(ref.ID) {
		return false
	}
	backlog, _ := v.p.backlog()
	return v.p.has(ref.Kind.Path(ref.ID)) || v.p.historyOf(ref).Has(ref) || backlog.Has(ref)
}
