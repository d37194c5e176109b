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
	localPrefix    = schemas.Folder + "/local/"
)

// Drafts gives what the owner typed in this worktree and has not saved, oldest first.
func (s *Snapshot) Drafts() []schemas.Draft {
	drafts, _ := disk.LoadList[schemas.Draft](s.p.derivedFile(draftsFile), maxDraftsBytes)
	return drafts
}

// DamagedDrafts lists the files that may hold typed text which Drafts cannot give, as project paths.
func (s *Snapshot) DamagedDrafts() (files []string) {
	path := s.p.derivedFile(draftsFile)
	if path == "" {
		return nil
	}
	if _, damaged := disk.LoadList[schemas.Draft](path, maxDraftsBytes); damaged {
		files = append(files, localPrefix+draftsFile)
	}
	for _, name := range disk.KeptDamaged(path) {
		files = append(files, localPrefix+name)
	}
	return files
}

// SaveDrafts replaces the drafts. Only their owner can read the file, and git ignores it.
func (tx *Tx) SaveDrafts(drafts []schemas.Draft) error {
	path := filepath.Join(tx.p.Local(), draftsFile)
	data, err := json.Marshal(drafts)
	if err == nil {
		err = disk.KeepDamaged[schemas.Draft](path, maxDraftsBytes)
	}
	if err == nil {
		err = disk.Replace(path, data, 0o600, tx.p.Local())
	}
	if err != nil {
		return writeFailed(localPrefix+draftsFile, err)
	}
	return nil
}
