// Package history keeps every revision of every record where git cannot rewind it.
//
// Each worktree has a folder, and in it each record has a log: one checksummed
// line for each revision, holding either the whole text or a patch on the line
// before. A line counts once it ends in a newline, which is added after the
// record's own file is in place, so history never claims a write that failed.
package history

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

const logExt = ".log"

// Store is one worktree's history. Writers must hold that worktree's write lock; readers need none.
type Store struct {
	Dir string
}

func (s Store) kindDir(kind schemas.Kind) string { return filepath.Join(s.Dir, kind.Dir()) }

func (s Store) path(ref schemas.Ref) string { return filepath.Join(s.kindDir(ref.Kind), ref.ID+logExt) }

// Exists reports whether the store is there, in real folders. In .cairn/local a repository may have planted a symlink.
func (s Store) Exists() bool { return disk.IsDir(s.Dir) && disk.IsDir(filepath.Dir(s.Dir)) }

func (s Store) holds(kind schemas.Kind) bool { return disk.IsDir(s.kindDir(kind)) && s.Exists() }

// Has reports whether the record has a log.
func (s Store) Has(ref schemas.Ref) bool {
	_, err := disk.Lstat(s.path(ref))
	return err == nil && s.holds(ref.Kind)
}

// Refs lists the records that have a log, by kind and id.
func (s Store) Refs() ([]schemas.Ref, error) { return s.refs(logExt) }

func (s Store) refs(ext string) ([]schemas.Ref, error) {
	var refs []schemas.Ref
	for _, kind := range schemas.Kinds {
		ids, err := s.ids(kind, ext)
		if err != nil {
			return nil, err
		}
		slices.Sort(ids)
		for _, id := range ids {
			refs = append(refs, schemas.Ref{Kind: kind, ID: id})
		}
	}
	return refs, nil
}

func (s Store) ids(kind schemas.Kind, ext string) ([]string, error) {
	dir, err := os.Open(s.kindDir(kind))
	if disk.Absent(err) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	if !s.holds(kind) {
		return nil, nil
	}
	names, err := dir.Readdirnames(0)
	ids := names[:0]
	for _, name := range names {
		if id, ok := strings.CutSuffix(name, ext); ok {
			ids = append(ids, id)
		}
	}
	return ids, err
}

// Forget erases a record's log for good.
func (s Store) Forget(ref schemas.Ref) error {
	if !s.Has(ref) {
		return nil
	}
	_ = os.Remove(s.path(ref) + damagedExt)
	s.dropMark(ref.Kind)
	return errors.Join(s.Settle(ref, 0), os.Remove(s.path(ref)), disk.SyncDir(s.kindDir(ref.Kind)))
}

func (s Store) open(ref schemas.Ref, flag int) (*os.File, error) {
	return openRegular(s.path(ref), flag)
}

// openRegular refuses a symlink: with no git, history lies in a folder that may have come in an archive.
func openRegular(path string, flag int) (*os.File, error) {
	if stamp, err := disk.Lstat(path); err == nil && !stamp.Mode.IsRegular() {
		return nil, &fs.PathError{Op: "open", Path: path, Err: disk.ErrNotRegular}
	}
	return os.OpenFile(path, flag, 0o666)
}

// makeDirs creates a kind's folder, through no symlink.
func (s Store) makeDirs(kind schemas.Kind) error {
	for _, dir := range []string{filepath.Dir(s.Dir), s.Dir, s.kindDir(kind)} {
		if err := disk.MakeDir(dir); err != nil {
			return err
		}
	}
	return nil
}

// text is content as history holds it, so that line ends alone make no revision. Nil stays nil.
func text(content []byte) []byte {
	if content == nil {
		return nil
	}
	content = disk.Text(content)
	if content == nil {
		return []byte{}
	}
	return content
}

// digestOf is "" for an absent file.
func digestOf(text []byte) string {
	if text == nil {
		return ""
	}
	return schemas.DigestBytes(text)
}

// Digest identifies a file's content as a revision does.
func Digest(content []byte) string { return digestOf(text(content)) }

// LastWritten lists the records whose logs grew last, and so hold the newest limit revisions.
func (s Store) LastWritten(limit int) ([]schemas.Ref, error) {
	type written struct {
		ref schemas.Ref
		at  int64
	}
	var logs []written
	for _, kind := range schemas.Kinds {
		entries, err := disk.List(s.kindDir(kind))
		if err != nil {
			return nil, err
		}
		for _, entry := range entries {
			if id, ok := strings.CutSuffix(entry.Name, logExt); ok {
				logs = append(logs, written{schemas.Ref{Kind: kind, ID: id}, entry.Stamp.Modified})
			}
		}
	}
	slices.SortFunc(logs, func(a, b written) int { return cmp.Compare(b.at, a.at) })
	var refs []schemas.Ref
	for _, log := range logs[:min(len(logs), limit)] {
		refs = append(refs, log.ref)
	}
	return refs, nil
}
