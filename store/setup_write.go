package store

import (
	"cmp"
	"crypto/rand"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/claims"
	"github.com/cairn/cairn/store/managed"
	"github.com/cairn/cairn/store/record"
)

// SaveProject creates or updates project.json, with the digest of the managed region, or "" for none.
func (tx *Tx) SaveProject(region string) error {
	setup := tx.Setup()
	if setup.Problem != nil {
		return setup.Problem
	}
	if problem := tx.sparseProblem(); problem != nil {
		return problem
	}
	var project schemas.Project
	if setup.Project != nil {
		project = *setup.Project
	} else {
		project = tx.knownProject()
		project.ProjectID = cmp.Or(project.ProjectID, tx.recordedProjectID(), strings.ToLower(rand.Text()[:16]))
	}
	project.SchemaVersion = schemas.FormatVersion
	digests := map[string]string{}
	maps.Copy(digests, project.Managed)
	digests[managed.EntryFile] = region
	if region == "" {
		delete(digests, managed.EntryFile)
	}
	project.Managed = digests

	path := tx.p.Path(ProjectFile)
	previous, err := disk.Load(path, record.MaxFileBytes)
	if err != nil && !disk.Absent(err) {
		return err
	}
	data, err := record.EncodeProject(&project, previous)
	if err != nil {
		return err
	}
	tx.setup = nil
	return disk.Replace(path, data, 0o666, tx.p.Local())
}

// recordedProjectID is the id that the records carry, if any: a new one would block them all.
func (s *Snapshot) recordedProjectID() string {
	for _, item := range s.Contract().Items {
		if item.ProjectID != "" {
			return item.ProjectID
		}
	}
	for _, id := range s.Catalog.Listed(schemas.KindTask, "") {
		if task, _ := s.Task(id); task != nil && task.ProjectID != "" {
			return task.ProjectID
		}
	}
	for _, kind := range []schemas.Kind{schemas.KindNote, schemas.KindDeadend} {
		for _, id := range s.Catalog.Listed(kind, "") {
			if note, _ := s.Note(kind, id); note != nil && note.ProjectID != "" {
				return note.ProjectID
			}
		}
	}
	return ""
}

// SetPrivate hides .cairn from git, or shares it. Lines that a person added to its ignore file stay.
func (tx *Tx) SetPrivate(private bool) error {
	file, err := managed.Open(tx.p.Root, PrivateFile)
	if err != nil {
		return err
	}
	tx.setup = nil
	ours := strings.Split(strings.TrimSpace(PrivateIgnore), "\n")
	file.Text = strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(file.Text)), func(line string) bool {
		return slices.Contains(ours, strings.TrimSpace(line))
	}), "")
	if private {
		file.Text = PrivateIgnore + file.Text
	}
	if file.Text == "" {
		return file.Delete()
	}
	return file.Save()
}

// HoldsMoreThan reports whether .cairn has settings, or any file but these, its own layout and its caches.
func (s *Snapshot) HoldsMoreThan(files []string) bool {
	if schemas.Digest(s.Settings()) != schemas.Digest(schemas.Settings{}) {
		return true
	}
	files = append([]string{ProjectFile, PrivateFile, managed.ReceiptFile}, files...)
	err := fs.WalkDir(os.DirFS(s.p.Root), schemas.Folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case s.p.Path(path) == s.p.Local():
			return fs.SkipDir
		case !entry.IsDir() && !slices.Contains(files, path):
			return fs.ErrExist
		}
		return nil
	})
	return err != nil && !disk.Absent(err)
}

// RemoveFolder deletes .cairn. History that is kept in git's folder stays.
func (p *Project) RemoveFolder() error { return os.RemoveAll(p.Folder()) }

// ErrServerRuns means that nothing was purged, because a server has one of the files open.
var ErrServerRuns = errors.New("a running server that claimed a task has a file open there")

// Purge deletes .cairn and the project's history and claims. Those stay while other worktrees share them.
func (p *Project) Purge() error {
	// Windows cannot delete the file that such a server keeps open, and the purge would stop half-way.
	if runtime.GOOS == "windows" && (claims.AnyRunning(p.Shared()) || claims.AnyRunning(p.Local())) {
		return ErrServerRuns
	}
	var err error
	if others, _ := os.ReadDir(filepath.Join(p.repo.CommonDir, "worktrees")); p.repo.Exists() && len(others) == 0 {
		entries, _ := os.ReadDir(p.Shared())
		for _, entry := range entries {
			if entry.Name() != "projects" { // the histories of projects in subfolders
				err = errors.Join(err, os.RemoveAll(filepath.Join(p.Shared(), entry.Name())))
			}
		}
		_ = os.Remove(p.Shared())
	}
	return errors.Join(err, p.RemoveFolder())
}
