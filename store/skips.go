package store

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// A handoff changes no tracked file, so the skips that a task must keep wait in .cairn/local for its next checkpoint.

// skipsFile also goes by when the task was created, since a later task may take the same id.
func (p *Project) skipsFile(t *schemas.Task) string {
	return p.derivedFile("skips-" + schemas.ShortDigest(16, t.ID, t.CreatedAt.UTC().String()) + ".json")
}

// UnsavedSkips are those that the task's record does not have yet. Any that cannot be read are asked for again.
func (s *Snapshot) UnsavedSkips(t *schemas.Task) (skips []schemas.Skipped) {
	data, err := disk.Load(s.p.skipsFile(t), schemas.MaxRequestBytes)
	if err != nil || json.Unmarshal(data, &skips) != nil {
		return nil
	}
	return skips
}

// AddSkips keeps skips until the task's next checkpoint.
func (tx *Tx) AddSkips(t *schemas.Task, skips []schemas.Skipped) error {
	earlier := slices.DeleteFunc(tx.UnsavedSkips(t), func(known schemas.Skipped) bool {
		return slices.ContainsFunc(skips, func(skipped schemas.Skipped) bool { return skipped.Path == known.Path })
	})
	data, err := json.Marshal(append(earlier, skips...))
	if err != nil {
		return err
	}
	file := tx.p.skipsFile(t)
	if err := disk.Replace(file, data, 0o666, filepath.Dir(file)); err != nil {
		return writeFailed(schemas.Folder+"/local", err)
	}
	return nil
}

// ForgetSkips is for when the record has them. A file that stays only repeats it.
func (tx *Tx) ForgetSkips(t *schemas.Task) { _ = os.Remove(tx.p.skipsFile(t)) }
