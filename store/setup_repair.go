package store

import (
	"context"
	"fmt"
	"slices"

	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/managed"
)

// RepairSetup puts back what `cairn init` wrote and is now absent or from another version, and
// says what it did. It never writes over a person's edit, and does nothing where init never ran.
func (p *Project) RepairSetup(ctx context.Context) (fixed []string, err error) {
	before := p.Snapshot().Setup()
	if before.Project == nil && len(before.Missing) == 0 {
		return nil, nil
	}
	err = p.Write(ctx, func(tx *Tx) error {
		if slices.Contains(before.Missing, localIgnoreFile) {
			fixed = append(fixed, "put back "+localIgnoreFile) // Taking the lock did.
		}
		if slices.Contains(tx.Setup().Missing, ProjectFile) {
			if err := tx.SaveProject(managed.RegionDigest()); err != nil {
				return writeFailed(ProjectFile, err)
			}
			fixed = append(fixed, "put back "+ProjectFile+", with the settings that git has, or else the default ones")
		}
		if len(tx.Setup().Outdated) > 0 {
			if err := tx.renewRegion(); err != nil {
				return fmt.Errorf("cannot renew Cairn's region in %s: %s", managed.EntryFile, disk.Cause(err))
			}
			fixed = append(fixed, "renewed Cairn's region in "+managed.EntryFile)
		}
		if tx.lacksMergeDriver() {
			if err := tx.DefineDriver(); err != nil {
				return err
			}
			fixed = append(fixed, "defined the merge driver in git's config")
		}
		return nil
	})
	return fixed, err
}

func (tx *Tx) renewRegion() error {
	file, err := managed.Open(tx.p.Root, managed.EntryName(tx.p.Root))
	if err != nil {
		return err
	}
	if file.Text, err = managed.PutRegion(file.Text); err != nil {
		return err
	}
	if err := file.Save(); err != nil {
		return err
	}
	return tx.SaveProject(managed.RegionDigest())
}

// lacksMergeDriver is true of a fresh clone: it has the attribute, but not the config.
func (tx *Tx) lacksMergeDriver() bool {
	file, err := managed.Open(tx.p.Root, managed.AttributesFile)
	if err != nil || !tx.Repo.Exists() {
		return false
	}
	named, _ := managed.Attributes().Read(file.Text)
	return named != "" && tx.Repo.LacksDriver()
}
