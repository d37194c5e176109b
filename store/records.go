package store

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/record"
)

// parsed is a record, or why it cannot be used. Both are nil for one that does not exist.
type parsed[T any] struct {
	value   *T
	problem *schemas.Problem
}

// Task reads a task from the disk. Both results are nil when there is none with this id.
func (s *Snapshot) Task(id string) (*schemas.Task, *schemas.Problem) {
	task, known := s.tasks[id]
	if !known {
		ref := schemas.Ref{Kind: schemas.KindTask, ID: id}
		task = load(s, &s.p.tasks, ref, func(data []byte) (*schemas.Task, *schemas.Problem) { return record.ParseTask(id, data) })
		if task.value != nil {
			if problem := s.foreign(ref, task.value.ProjectID); problem != nil {
				task = parsed[schemas.Task]{problem: problem}
			}
		}
		s.tasks[id] = task
	}
	return task.value, task.problem
}

// Note reads a note or a dead end from the disk. Both results are nil when there is none with this id.
func (s *Snapshot) Note(kind schemas.Kind, id string) (*schemas.Note, *schemas.Problem) {
	ref := schemas.Ref{Kind: kind, ID: id}
	note := load(s, &s.p.notes, ref, func(data []byte) (*schemas.Note, *schemas.Problem) { return s.p.parseNote(ref, data) })
	if note.value != nil {
		if problem := s.foreign(ref, note.value.ProjectID); problem != nil {
			return nil, problem
		}
	}
	return note.value, note.problem
}

// recordBatch is how many records are worth a goroutine.
const recordBatch = 32

// Notes reads many notes or dead ends on all cores. It leaves out those that cannot be used.
func (s *Snapshot) Notes(kind schemas.Kind, ids []string) []*schemas.Note {
	// What the snapshot remembers is looked up first, so that the goroutines only read it.
	s.Setup()
	if s.FolderProblem(kind) != nil {
		return nil
	}
	type slot struct {
		id   string
		note *schemas.Note
	}
	slots := make([]slot, len(ids))
	for i, id := range ids {
		slots[i].id = id
	}
	_ = disk.InBatches(slots, recordBatch, func(batch []slot) error {
		for i := range batch {
			batch[i].note, _ = s.Note(kind, batch[i].id)
		}
		return nil
	})
	notes := make([]*schemas.Note, 0, len(ids))
	for _, read := range slots {
		if read.note != nil {
			notes = append(notes, read.note)
		}
	}
	return notes
}

// Raw gives a record's file as it is on the disk, or nil when there is none.
func (s *Snapshot) Raw(ref schemas.Ref) ([]byte, error) {
	if !fileID(ref.ID) {
		return nil, nil
	}
	if problem := s.FolderProblem(ref.Kind); problem != nil {
		return nil, problem
	}
	data, err := disk.Load(s.p.Path(ref.Kind.Path(ref.ID)), record.MaxFileBytes)
	switch {
	case disk.Absent(err):
		return nil, nil
	case err != nil:
		return nil, unreadable(ref.Kind.Path(ref.ID), err)
	}
	return data, nil
}

func load[T any](s *Snapshot, memo *disk.Memo[parsed[T]], ref schemas.Ref, parse func([]byte) (*T, *schemas.Problem)) parsed[T] {
	if !fileID(ref.ID) {
		return parsed[T]{}
	}
	if problem := s.FolderProblem(ref.Kind); problem != nil {
		return parsed[T]{problem: problem}
	}
	rel := ref.Kind.Path(ref.ID)
	path := s.p.Path(rel)
	var result parsed[T]
	stamp, err := disk.Lstat(path)
	if err == nil {
		result, err = memo.Get(rel, stamp,
			func() ([]byte, error) { return disk.Read(path, stamp, record.MaxFileBytes) },
			func(data []byte) (result parsed[T]) {
				result.value, result.problem = parse(data)
				return result
			})
	}
	if err != nil && !disk.Absent(err) {
		result.problem = unreadable(rel, err)
	}
	return result
}

// fileID reports whether an id names a file inside its folder. People may name files more freely than Cairn does.
func fileID(id string) bool {
	return id != "" && len(id) < 250 && id[0] != '.' && !strings.ContainsAny(id, "/\\\x00") && filepath.IsLocal(id)
}

// FolderProblem says why a kind's folder cannot be used. A symlink there could lead outside the project.
func (s *Snapshot) FolderProblem(kind schemas.Kind) *schemas.Problem {
	problem, known := s.folders[kind]
	if known {
		return problem
	}
	for _, rel := range []string{schemas.Folder, schemas.Folder + "/" + kind.Dir()} {
		if stamp, err := disk.Lstat(s.p.Path(rel)); err == nil && !stamp.Mode.IsDir() {
			problem = &schemas.Problem{Path: rel, Code: schemas.ProblemUnreadable, Cause: "it is a symlink or a file", Fix: "replace it with a real folder"}
			break
		}
	}
	s.folders[kind] = problem
	return problem
}

func (s *Snapshot) foreign(ref schemas.Ref, claimed string) *schemas.Problem {
	if claimed == "" { // Most records name no project, and then the set-up need not be read.
		return nil
	}
	return foreign(ref, claimed, s.projectID())
}

// foreign is the problem of a record that names another project than this one, or nil.
func foreign(ref schemas.Ref, claimed, own string) *schemas.Problem {
	if claimed == "" || own == "" || claimed == own {
		return nil
	}
	return &schemas.Problem{
		Path: ref.Kind.Path(ref.ID), Code: schemas.ProblemOtherProject,
		Cause: fmt.Sprintf("it belongs to project %q, and this is %q", claimed, own),
		Fix:   "if it belongs here, delete its projectId; else delete the file",
	}
}

func unreadable(rel string, err error) *schemas.Problem {
	return &schemas.Problem{Path: rel, Code: schemas.ProblemUnreadable, Cause: disk.Cause(err), Fix: "mend or remove the file"}
}
