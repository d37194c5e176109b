package store

import (
	"fmt"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// Bulk is many writes that are made together, as an import does.
type Bulk struct {
	Files   []BulkFile
	History []schemas.Revision // oldest first
	// Project and Ignored are project.json and .contextignored, or nil to leave them as they are.
	Project, Ignored []byte
}

// BulkFile is a record's next content, or nil to delete it.
type BulkFile struct {
	Ref  schemas.Ref
	Data []byte
}

// ValidID reports whether an id can name a record's file.
func ValidID(id string) bool { return fileID(id) }

// PutAll makes the writes durably. After an error, some may have been made.
func (tx *Tx) PutAll(bulk Bulk) error {
	if problem := tx.Setup().Problem; problem != nil && problem.Code == schemas.ProblemNewerFormat {
		return problem
	}
	for _, file := range bulk.Files {
		if problem := tx.FolderProblem(file.Ref.Kind); problem != nil {
			return problem
		}
	}
	for rel, data := range map[string][]byte{projectPath: bulk.Project, ignoreFile: bulk.Ignored} {
		if data == nil {
			continue
		}
		if err := disk.Replace(tx.p.Path(rel), data, 0o666, tx.p.Local()); err != nil {
			return writeFailed(rel, err)
		}
	}

	err := disk.Parallel(disk.SyncsAtOnce, slices.Values(bulk.Files), func(file BulkFile) error {
		if err := tx.p.replaceRecord(file.Ref, file.Data); err != nil {
			return fmt.Errorf("cannot write %s: %s. Other records may be saved; the same command saves the rest", file.Ref.Kind.Path(file.Ref.ID), disk.Cause(err))
		}
		return nil
	})
	for _, file := range bulk.Files {
		tx.p.recordChanged(file.Ref)
	}
	tx.contract, tx.setup = nil, nil
	clear(tx.tasks)
	if err != nil {
		return err
	}
	if err := tx.p.rememberAll(bulk.History); err != nil {
		tx.Notices = append(tx.Notices, "The records are saved, but not their history ("+disk.Cause(err)+").")
	}
	return nil
}
