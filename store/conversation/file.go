package conversation

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/disk"
)

const (
	maxFileBytes = 1 << 20
	lockSuffix   = ".lock"
)

// makeFolder creates a folder that only its owner can enter. It never creates .cairn.
func makeFolder(p *store.Project, folder string) error {
	if disk.IsDir(folder) {
		return nil
	}
	if p.Shared() == p.Local() {
		if !disk.IsDir(p.Folder()) {
			return ErrNowhere
		}
		if err := p.EnsureLocal(); err != nil {
			return err
		}
	}
	if err := disk.MakeDir(p.Shared()); err != nil {
		return err
	}
	if err := os.Mkdir(folder, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	return disk.MakeDir(folder) // It refuses a symlink in the folder's place.
}

func load[T any](path string) (value T, ok bool) {
	data, err := disk.Load(path, maxFileBytes)
	if err != nil || json.Unmarshal(data, &value) != nil {
		return *new(T), false
	}
	return value, true
}

func save(path string, value any) error {
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return disk.ReplacePrivate(path, data)
}

func age(stamp disk.Stamp) time.Duration { return time.Since(time.Unix(0, stamp.Modified)) }

func removeOlder(folder string, limit time.Duration) {
	if !disk.IsDir(folder) {
		return
	}
	entries, _ := disk.List(folder)
	for _, entry := range entries {
		if age(entry.Stamp) > limit && !strings.HasSuffix(entry.Name, lockSuffix) {
			_ = os.Remove(filepath.Join(folder, entry.Name))
		}
	}
}
