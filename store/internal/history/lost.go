package history

import (
	"cmp"
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
)

// Lost is a record's lost work, and the history that holds it.
type Lost struct {
	schemas.LostRecord
	From Store
}

// Summary names some of the lost work and counts it all. It searches only where something changed from outside.
func (w Worktree) Summary() (named []schemas.LostRecord, count int, err error) {
	named = w.overwritten()
	count = len(named)
	err = w.eachPlace(func(store Store, kind schemas.Kind) (int, error) {
		known, err := w.summarise(store, kind)
		named = append(named, known.Lost...)
		count += known.Count
		return known.Count, err
	})
	return named, count, err
}

// Lost searches all of history for uncommitted work that the files no longer hold.
func (w Worktree) Lost() (all []Lost, err error) {
	for _, record := range w.overwritten() {
		all = append(all, Lost{LostRecord: record, From: w.Store})
	}
	err = w.eachPlace(func(store Store, kind schemas.Kind) (int, error) {
		known, _ := w.markOf(store, kind)
		known.Since = 0
		lost, err := w.renew(store, kind, &known, true)
		for _, record := range lost {
			all = append(all, Lost{LostRecord: record, From: store})
		}
		return len(lost), err
	})
	return all, err
}

// eachPlace visits each kind in this worktree's history and in those of removed ones. Only git loses work.
func (w Worktree) eachPlace(countLost func(Store, schemas.Kind) (int, error)) error {
	if !w.Repo.Exists() {
		return nil
	}
	for _, store := range append([]Store{w.Store}, w.removed()...) {
		total := 0
		for _, kind := range schemas.Kinds {
			count, err := countLost(store, kind)
			if err != nil {
				return err
			}
			total += count
		}
		if total == 0 && store != w.Store {
			w.retire(store)
		}
	}
	return nil
}

// markOf also reports whether the mark differs from the one on disk. A removed worktree is searched once.
func (w Worktree) markOf(store Store, kind schemas.Kind) (known mark, news bool) {
	if store == w.Store {
		return w.settledMark(kind)
	}
	known, _ = store.readMark(kind)
	if known.Removed {
		return known, false
	}
	return mark{Removed: true, Due: time.Now().UnixNano()}, true
}

func (w Worktree) summarise(store Store, kind schemas.Kind) (known mark, err error) {
	known, news := w.markOf(store, kind)
	if known.Due != 0 {
		_, err = w.renew(store, kind, &known, news)
	}
	return known, err
}

// renew searches, and saves the result in the mark. It takes no lock: writers go on carrying
// the mark forward, and the result stands unless one of them met a further change from outside.
func (w Worktree) renew(store Store, kind schemas.Kind, known *mark, announce bool) ([]schemas.LostRecord, error) {
	started := time.Now()
	if announce && store.holds(kind) {
		known.Due = started.UnixNano()
		store.writeMark(kind, *known)
	}
	suspects, err := w.suspects(store, kind, known.Since)
	if err != nil {
		return nil, err
	}
	lost, err := w.uncommitted(store, suspects)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(lost, func(a, b schemas.LostRecord) int { return cmp.Or(b.At.Compare(a.At), cmp.Compare(a.Ref.ID, b.Ref.ID)) })
	// A write in the meantime may have brought back what was found lost.
	if latest, ok := store.readMark(kind); ok && latest.Due == known.Due && (len(lost) == 0 || latest.stamps == known.stamps) {
		latest.found(lost, started)
		store.writeMark(kind, latest)
	}
	known.found(lost, started)
	return lost, nil
}
