package history

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// A search finds lost work at the end of a log. Once the record is saved again it is no longer
// there, so it moves to this list, where it stays until a person restores or dismisses it.
const overwrittenFile = "overwritten.json"

func (s Store) overwrittenPath() string { return filepath.Join(s.Dir, overwrittenFile) }

func (s Store) overwritten() []schemas.LostRecord {
	lost, _ := disk.LoadList[schemas.LostRecord](s.overwrittenPath(), maxContent)
	return lost
}

func (s Store) saveOverwritten(lost []schemas.LostRecord) error {
	if err := disk.KeepDamaged[schemas.LostRecord](s.overwrittenPath(), maxContent); err != nil {
		return err
	}
	if len(lost) == 0 {
		return os.RemoveAll(s.overwrittenPath()) // A damaged list has left its place already.
	}
	data, err := json.Marshal(lost)
	if err != nil {
		return err
	}
	return disk.Replace(s.overwrittenPath(), data, 0o666, s.Dir)
}

// Overwriting is called before Cairn replaces a file, which is nil if absent. It reports whether
// git took the record's last revision away, and then lists that revision. It needs the write lock.
func (w Worktree) Overwriting(ref schemas.Ref, present []byte) (bool, error) {
	if !w.Repo.Exists() {
		return false, nil
	}
	end, err := w.tail(ref)
	if err != nil || !end.holdsWorkBeyond(Digest(present)) {
		return false, nil //nolint:nilerr // A log that cannot be read is reported by the write itself.
	}
	lost, err := w.uncommitted(w.Store, []suspect{{latest: end.last.revision(ref), present: present}})
	if err != nil || len(lost) == 0 {
		return false, err
	}
	lost[0].How = schemas.LostOverwritten
	others := slices.DeleteFunc(w.overwritten(), func(known schemas.LostRecord) bool { return known.Ref == ref && known.Revision == lost[0].Revision })
	return true, w.saveOverwritten(append(lost, others...))
}

// Settle stops reporting an overwritten revision or, for 0, all of a record's.
func (s Store) Settle(ref schemas.Ref, revision int) error {
	listed := s.overwritten()
	kept := slices.DeleteFunc(slices.Clone(listed), func(lost schemas.LostRecord) bool {
		return lost.Ref == ref && (revision == 0 || lost.Revision == revision)
	})
	if len(kept) == len(listed) {
		return nil
	}
	return s.saveOverwritten(kept)
}
