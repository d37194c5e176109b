// Package files selects a project's files and hashes their raw bytes. A file
// is read again unless its stamp is the same, and was old enough to trust.
package files

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
)

// scan is one look at a selection.
type scan struct {
	repo    git.Repo
	root    *os.File
	began   time.Time
	earlier func() *Manifest

	knownFiles  int
	knownDigest string
	folders     []File
	relisted    bool
	// foldersStand is set while the folders' own stamps show that no symlink has taken the place of one.
	foldersStand bool
}

// Scan gives the present state of a selection in the project at repo.Work. Earlier gives the
// last scan of the same selection, or nil. That manifest is used up: Scan changes it.
func Scan(repo git.Repo, selection schemas.Selection, earlier func() *Manifest) (*Manifest, error) {
	return scanAt(time.Now(), repo, selection, earlier)
}

func scanAt(began time.Time, repo git.Repo, selection schemas.Selection, earlier func() *Manifest) (*Manifest, error) {
	m, err := compile(repo.Work, selection)
	if err != nil {
		return nil, err
	}
	list := (*scan).fromFilesystem
	if selection.From == schemas.FromGitWorktree || selection.From == "" && !m.declared() && repo.Exists() {
		list = (*scan).fromWorktree
	}
	return scanList(began, repo, earlier, func(s *scan) ([]File, error) { return list(s, m) })
}

// scanList hashes the files that list finds and stamps, in the order of their paths.
func scanList(began time.Time, repo git.Repo, earlier func() *Manifest, list func(*scan) ([]File, error)) (*Manifest, error) {
	root, err := os.Open(repo.Work)
	if err != nil {
		return nil, unreadable(".", err)
	}
	defer root.Close()

	s := &scan{repo: repo, root: root, began: began, earlier: earlier}
	files, err := list(s)
	if err != nil {
		return nil, err
	}
	// Only the earlier manifest's own files are trusted, so these are the same ones.
	if len(files) > 0 && len(files) == s.knownFiles && all(files, func(file *File) bool { return file.trusted }) {
		return &Manifest{Files: files, Digest: s.knownDigest, Learned: s.relisted, folders: s.folders}, nil
	}
	learned, err := s.hash(files)
	if err != nil {
		return nil, err
	}
	manifest := newManifest(slices.DeleteFunc(files, File.absent))
	manifest.folders = s.folders
	manifest.Learned = learned || s.relisted || len(manifest.Files) < s.knownFiles
	return manifest, nil
}

// known is the earlier manifest, with its files stamped anew: they are most likely the ones that are selected now.
func (s *scan) known() *Manifest { return s.restamped(s.earlier()) }

func (s *scan) restamped(known *Manifest) *Manifest {
	// A file that cannot be stamped may no longer be selected.
	if known == nil || s.stamp(known.Files) != nil {
		return &Manifest{}
	}
	s.knownFiles = len(known.Files)
	s.knownDigest = known.Digest
	return known
}

// fromFilesystem reads no folder while each of them has its stamp, which any new, removed or renamed entry moves.
func (s *scan) fromFilesystem(m *matcher) ([]File, error) {
	earlier := s.earlier()
	// A walk lists every folder on its way, so the stamps of the list check each of them once.
	s.foldersStand = earlier != nil && len(earlier.folders) > 0
	s.foldersStand = s.foldersStand && s.stamp(earlier.folders) == nil && all(earlier.folders, func(folder *File) bool { return folder.trusted })
	known := s.restamped(earlier)
	if s.foldersStand && len(known.folders) > 0 && all(known.Files, func(file *File) bool { return !file.gone && file.Stamp.Mode.IsRegular() }) {
		s.folders = known.folders
		return known.Files, nil
	}
	s.foldersStand = false
	found, err := walk(s.repo, m, nil)
	if err != nil {
		return nil, err
	}
	if all(found.folders, func(folder *File) bool { return folder.trustedAfter(s.began) }) {
		for i := range found.folders {
			found.folders[i].trusted = true
		}
		s.folders = found.folders
		s.relisted = len(found.folders) > 0
	}
	files, err := s.stampNames(found.names, known.Files)
	return slices.DeleteFunc(files, func(file File) bool { return file.Stamp.Mode.IsDir() }), err
}

func all(files []File, holds func(*File) bool) bool {
	for i := range files {
		if !holds(&files[i]) {
			return false
		}
	}
	return true
}

// stampNames gives the files of these sorted names that exist, taking the stamps that it can from sorted files.
func (s *scan) stampNames(names []string, stamped []File) ([]File, error) {
	if slices.EqualFunc(names, stamped, func(name string, file File) bool { return name == file.Path }) {
		return slices.DeleteFunc(stamped, File.absent), nil
	}
	files := make([]File, len(names))
	var fresh []File
	var places []int
	for i, name := range names {
		for len(stamped) > 0 && stamped[0].Path < name {
			stamped = stamped[1:]
		}
		if len(stamped) > 0 && stamped[0].Path == name {
			files[i] = stamped[0]
		} else {
			fresh = append(fresh, File{Path: name})
			places = append(places, i)
		}
	}
	err := s.stamp(fresh)
	for i, place := range places {
		files[place] = fresh[i]
	}
	return slices.DeleteFunc(files, File.absent), err
}

// UnreadableError means that a selected file or folder exists, and cannot be read.
type UnreadableError struct{ Path, Cause string }

func (e *UnreadableError) Error() string {
	return fmt.Sprintf("%q cannot be read: %s", e.Path, e.Cause)
}

func unreadable(path string, err error) error {
	return &UnreadableError{Path: strings.TrimSuffix(path, "/."), Cause: disk.Cause(err)}
}
