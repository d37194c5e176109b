package store

import (
	"strings"

	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/managed"
)

const (
	driverKey     = "merge.cairn.driver"
	driverCommand = "cairn merge %O %A %B %P"
)

// DriverState says whether the repository's own config defines the merge driver for tasks.
func (v *Repo) DriverState() managed.State {
	out, _ := v.p.repo.Run("config", "--local", "--get", driverKey) // It fails when the key is not set.
	return managed.Compare(strings.TrimSpace(string(out)), driverCommand, driverCommand)
}

// DefineDriver adds the driver to the repository's config.
func (tx *Tx) DefineDriver() error {
	_, err := tx.p.repo.Run("config", "--local", driverKey, driverCommand)
	return err
}

// RemoveDriver undoes DefineDriver. Git drops the section with its last key.
func (tx *Tx) RemoveDriver() error {
	_, err := tx.p.repo.Run("config", "--local", "--unset", driverKey)
	return err
}

// MarkConflict merges three files by their lines into ours, with git's markers where they conflict.
func MarkConflict(base, ours, theirs string) {
	// The command fails when it writes markers.
	_, _ = git.Repo{}.Run("merge-file", "-L", "ours", "-L", "base", "-L", "theirs", "--", ours, base, theirs)
}
