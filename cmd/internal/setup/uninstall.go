package setup

import (
	"context"
	"maps"
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/managed"
)

// UninstallOptions are the flags of `cairn uninstall`.
type UninstallOptions struct {
	DryRun bool
	Purge  bool // delete the records and their history too
}

// Uninstall takes out what Init added, and nothing that a person has edited since.
func Uninstall(ctx context.Context, project *store.Project, options UninstallOptions) (*Report, error) {
	report := &Report{DryRun: options.DryRun}
	hadFolder := project.Snapshot().Setup().HasFolder
	keepFolder := true
	err := underLock(ctx, project, report, func(tx *store.Tx, p *plan) error {
		p.drop(p.configs.pieces())
		if err := p.apply(); err != nil {
			return err
		}
		if tx.Repo.Exists() && tx.Repo.HasOwnDriver() {
			_ = report.do(actionUpdate, gitConfig, kindMerge, tx.RemoveDriver)
		}
		if len(report.Problems) > 0 {
			keepFolder = hadFolder
			return nil // The receipt stays, for the run that finishes the job.
		}
		withdrawn := p.withdrawProposals(tx)
		keepFolder = !options.Purge && tx.HoldsMoreThan(withdrawn)
		if keepFolder {
			return p.keepRecords(tx)
		}
		return nil
	})
	switch {
	case err != nil || keepFolder:
	case options.Purge:
		err = report.do(actionDelete, schemas.Folder, "the records and their history", project.Purge)
	case hadFolder:
		err = report.do(actionDelete, schemas.Folder, "it held no records", project.RemoveFolder)
	case !options.DryRun:
		err = project.RemoveFolder() // Taking the lock made it.
	}
	return report, err
}

// withdrawProposals deletes the discovered items that nobody approved or changed, and gives their paths.
func (p *plan) withdrawProposals(tx *store.Tx) (paths []string) {
	contract := tx.Contract()
	for _, id := range slices.Sorted(maps.Keys(p.receipt.Proposals)) {
		item := contract.Item(id)
		if item == nil || item.Standing != schemas.Proposed || item.Digest != p.receipt.Proposals[id] {
			continue
		}
		ref := schemas.Ref{Kind: schemas.KindRule, ID: id}
		path := schemas.KindRule.Path(id)
		if p.report.do(actionDelete, path, "proposed, never approved", func() error { return tx.Delete(ref) }) == nil {
			paths = append(paths, path)
		}
	}
	return paths
}

// keepRecords leaves .cairn with its records and the projectId that they carry.
func (p *plan) keepRecords(tx *store.Tx) error {
	p.report.note(schemas.Folder, "the records stay. `cairn uninstall --purge` deletes them")
	if tx.Setup().Project != nil {
		if err := p.saveProject(tx); err != nil {
			return err
		}
	}
	if p.receipt.WasPrivate && !tx.Setup().Private {
		if !tx.Repo.Tracks(schemas.Folder) {
			if err := p.report.do(actionCreate, store.PrivateFile, "it keeps the records out of git, as before", func() error { return tx.SetPrivate(true) }); err != nil {
				return err
			}
		}
	}
	if file := p.open(managed.ReceiptFile); file.Exists {
		return p.report.do(actionDelete, file.name, "nothing is left to undo", file.Delete)
	}
	return nil
}
