package store

import (
	"crypto/rand"
	"os"
	"path/filepath"

	"github.com/cairn/cairn/store/disk"
)

// The first lines of the two ignore files that Cairn writes.
const (
	PrivateIgnore = "# Private to this checkout. `cairn init` shares it through git.\n*\n"
	localIgnore   = "# Caches and locks.\n*\n"
)

// EnsureLocal creates .cairn/local, which ignores itself in git. A .cairn that it has to create does so too,
// unless git has one that a sparse checkout leaves out.
func (p *Project) EnsureLocal() error {
	if _, err := disk.Lstat(p.Folder()); disk.Absent(err) && p.Snapshot().sparseProblem() == nil {
		if err := p.createPrivateFolder(); err != nil {
			return err
		}
	}
	if err := disk.MakeDir(p.Folder()); err != nil {
		return err
	}
	if err := disk.MakeDir(p.Local()); err != nil {
		return err
	}
	ignore := filepath.Join(p.Local(), ".gitignore")
	if _, err := disk.Lstat(ignore); err == nil {
		return nil
	}
	return disk.Replace(ignore, []byte(localIgnore), 0o666, p.Local())
}

// createPrivateFolder moves .cairn into place with its ignore file already inside, so git never sees it bare.
func (p *Project) createPrivateFolder() error {
	temp := filepath.Join(p.Root, disk.TempPrefix+rand.Text())
	if err := os.Mkdir(temp, 0o777); err != nil {
		return err
	}
	defer os.RemoveAll(temp)
	err := disk.Replace(filepath.Join(temp, ".gitignore"), []byte(PrivateIgnore), 0o666, temp)
	if err == nil {
		err = os.Rename(temp, p.Folder())
	}
	// Losing the race to another process is no failure.
	if _, absent := disk.Lstat(p.Folder()); err != nil && absent != nil {
		return err
	}
	return disk.SyncDir(p.Root)
}
