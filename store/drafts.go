package store

import (
	"encoding/json"
	"path/filepath"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

const (
	draftsFile     = "drafts.json"
	maxDraftsBytes = 64 << 20
)

// Drafts gives what the owner typed in this worktree and has not saved, oldest first.
func (s *Snapshot) Drafts() []schemas.Draft {
	var drafts []schemas.Draft
	data, err := disk.Load(s.p.derivedFile(draftsFile), maxDraftsBytes)
	if err != nil || json.Unmarshal(data, &drafts) != nil {
		return nil
	}
	return drafts
}

// SaveDrafts replaces the drafts. Only their owner can read the file, and git ignores it.
func (tx *Tx) SaveDrafts(drafts []schemas.Draft) error {
	data, err := json.Marshal(drafts)
	if err == nil {
		err = disk.Replace(filepath.Join(tx.p.Local(), draftsFile), data, 0o600, tx.p.Local())
	}
	if err != nil {
		return writeFailed(schemas.Folder+"/local/"+draftsFile, err)
	}
	return nil
}
