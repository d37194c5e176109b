package store

import (
	"strings"

	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/managed"
)

const (
	driverKey = "merge.cairn.driver"
	// bareDriver is what earlier versions defined. Where git cannot find cairn, it leaves one side and no markers.
	bareDriver = "cairn merge %O %A %B %P"
	// Git runs a driver with sh on every system.
	driverCommand = "if command -v cairn >/dev/null; then " + bareDriver +
		"; else git merge-file --diff3 -L ours -L base -L theirs %A %O %B; echo 'cairn is not on the PATH of git: run cairn merge' >&2; exit 1; fi"
)

// DriverState says whether the repository's own config defines the merge driver for tasks.
func (v *Repo) DriverState() managed.State {
	out, _ := v.p.repo.Run("config", "--local", "--get", driverKey) // It fails when the key is not set.
	return managed.Compare(strings.TrimSpace(string(out)), bareDriver, driverCommand)
}

// LacksDriver reports whether the driver is undefined, or as an earlier version defined it.
func (v *Repo) LacksDriver() bool {
	state := v.DriverState()
	return state == managed.Absent || state == managed.Outdated
}

// HasOwnDriver reports whether the driver is as some version of Cairn defined it.
func (v *Repo) HasOwnDriver() bool {
	state := v.DriverState()
	return state == managed.Current || state == managed.Outdated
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
