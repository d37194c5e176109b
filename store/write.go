package store

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/record"
)

// lockWait is far longer than any write holds the lock; only a stopped process uses it up.
const lockWait = 2 * time.Minute

// Tx is a snapshot taken under the project's write lock. Each save is durable when it returns.
type Tx struct {
	*Snapshot
	// Notices say what went wrong without failing a save.
	Notices []string

	// restoring is set while a person's restore writes, which knows what it replaces.
	restoring bool
	// renewed is for the revision of the save that is under way.
	renewed []string
	// Author is who history says made the saves. It starts as the one of WithAuthor.
	Author string

	reading sync.WaitGroup // see Meanwhile
}

// Write runs change under the lock that all processes share. A write that has
// begun is finished, even if the caller goes away.
func (p *Project) Write(ctx context.Context, change func(*Tx) error) error {
	p.writing.Lock()
	defer p.writing.Unlock()
	if err := p.EnsureLocal(); err != nil {
		return writeFailed(schemas.Folder+"/local", err)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockWait)
	defer cancel()
	unlock, err := disk.Lock(ctx, filepath.Join(p.Local(), "write.lock"))
	if err != nil {
		return writeFailed(schemas.Folder+"/local/write.lock", err)
	}
	defer unlock()
	p.history.swept.Do(p.SweepLeftovers)
	tx := &Tx{Snapshot: p.Snapshot(), Author: authorOf(ctx)}
	defer tx.reading.Wait()
	return change(tx)
}

// Meanwhile runs read while the next save waits for the disk. Its catalog does not have that save yet.
// It has ended when the save returns, or the transaction.
func (tx *Tx) Meanwhile(read func(*Snapshot)) {
	tx.catchUp()
	own := tx.p.Snapshot()
	own.caughtUp = true
	own.setup = tx.setup
	tx.reading.Go(func() { read(own) })
}

// SaveTask writes a task as it is. The caller sets its revision and times.
func (tx *Tx) SaveTask(task *schemas.Task) error {
	if _, problem := tx.Task(task.ID); problem != nil {
		return problem
	}
	task.SchemaVersion = schemas.FormatVersion
	task.ProjectID = tx.projectID()
	return tx.save(schemas.Ref{Kind: schemas.KindTask, ID: task.ID}, func([]byte) ([]byte, error) { return record.EncodeTask(task) })
}

// SaveNote writes a note or a dead end, and keeps what a person added to its front matter.
func (tx *Tx) SaveNote(note *schemas.Note) error {
	if _, problem := tx.Note(note.Kind, note.ID); problem != nil {
		return problem
	}
	note.ProjectID = tx.projectID()
	return tx.save(schemas.Ref{Kind: note.Kind, ID: note.ID}, func(previous []byte) ([]byte, error) { return record.EncodeNote(note, previous) })
}

// SaveItem writes a contract item, and keeps what a person added to its front matter.
func (tx *Tx) SaveItem(item *schemas.Item) error {
	ref := schemas.Ref{Kind: schemas.KindRule, ID: item.ID}
	return tx.save(ref, func(previous []byte) ([]byte, error) {
		if previous != nil {
			if _, broken := record.ParseItem(item.ID, previous); broken != nil {
				return nil, &broken.Problem
			}
		}
		return record.EncodeItem(item, previous)
	})
}

// Put writes a record's file whatever was there, as a restore does.
func (tx *Tx) Put(ref schemas.Ref, data []byte) error {
	return tx.save(ref, func([]byte) ([]byte, error) { return data, nil })
}

// Delete removes a record's file. History keeps it.
func (tx *Tx) Delete(ref schemas.Ref) error { return tx.Put(ref, nil) }

func (tx *Tx) save(ref schemas.Ref, encode func(previous []byte) ([]byte, error)) error {
	if !fileID(ref.ID) {
		return schemas.BadInput("id", fmt.Sprintf("%q cannot be a file's name", ref.ID), "use letters, digits, '-', '_' and '.'")
	}
	if problem := tx.Setup().Problem; problem != nil && problem.Code == schemas.ProblemNewerFormat {
		return problem
	}
	before, err := tx.Raw(ref)
	if err != nil {
		return err
	}
	after, err := encode(before)
	if err != nil {
		return err
	}

	revision := schemas.Revision{Ref: ref, At: time.Now(), Source: schemas.SourceCairn, By: tx.Author, Renewed: tx.renewed, Git: tx.Git(), Content: after}
	if !tx.restoring && after != nil {
		tx.keepLossReported(ref, before)
	}
	historyErr, err := tx.p.remember(before, revision, func() error { return tx.p.replaceRecord(ref, after) })
	if historyErr != nil && err == nil {
		tx.Notices = append(tx.Notices, "Saved, but not yet in history ("+disk.Cause(historyErr)+"). History catches up at the next write that can reach it.")
	}

	tx.reading.Wait()
	tx.p.recordChanged(ref)
	switch ref.Kind {
	case schemas.KindTask:
		delete(tx.tasks, ref.ID)
	case schemas.KindRule:
		tx.contract = nil
	}
	if err != nil {
		return writeFailed(ref.Kind.Path(ref.ID), err)
	}
	return nil
}

func (p *Project) replaceRecord(ref schemas.Ref, data []byte) error {
	path := p.Path(ref.Kind.Path(ref.ID))
	if err := disk.MakeDir(filepath.Dir(path)); err != nil {
		return err
	}
	if data != nil {
		// The temporary file is made in local, so none is ever left in a tracked folder.
		return disk.Replace(path, data, 0o666, p.Local())
	}
	if err := os.Remove(path); err != nil && !disk.Absent(err) {
		return err
	}
	return disk.SyncDir(filepath.Dir(path))
}

func writeFailed(rel string, err error) error {
	return fmt.Errorf("cannot write %s: %s. Nothing was saved", rel, disk.Cause(err))
}
