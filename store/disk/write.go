package disk

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// TempPrefix starts the name of every temporary file.
const TempPrefix = ".cairn-tmp-"

// Replace writes a file atomically and durably. The temporary file is made in
// tempDir, which must be on the same file system.
func Replace(path string, data []byte, perm fs.FileMode, tempDir string) error {
	if err := replace(path, [][]byte{data}, perm, tempDir, true); err != nil {
		return err
	}
	return SyncDir(filepath.Dir(path))
}

// ReplaceDerived writes a file atomically, with no sync. It is for data that
// carries its own checksum and can be made again.
func ReplaceDerived(path string, parts ...[]byte) error {
	return replace(path, parts, 0o666, filepath.Dir(path), false)
}

func replace(path string, parts [][]byte, perm fs.FileMode, tempDir string, durable bool) error {
	temp := filepath.Join(tempDir, TempPrefix+rand.Text())
	file, err := os.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	for i := 0; i < len(parts) && err == nil; i++ {
		_, err = file.Write(parts[i])
	}
	if err == nil && durable {
		err = file.Sync()
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = robustio.Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp)
	}
	return err
}

// MakeDir creates a folder and those above it, durably. It refuses a symlink in the folder's place.
func MakeDir(path string) error {
	stamp, err := Lstat(path)
	if err == nil && !stamp.Mode.IsDir() {
		return &fs.PathError{Op: "use", Path: path, Err: errors.New("it must be a real folder, not a file or a symlink")}
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	parent := filepath.Dir(path)
	if err := MakeDir(parent); err != nil {
		return err
	}
	if err := os.Mkdir(path, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return SyncDir(parent)
}
