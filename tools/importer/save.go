package importer

import (
	"context"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Batches is all that one import read: a batch for the project, and one for each folder outside it.
type Batches []*Batch

// Save writes each batch in one transaction or, in a dry run, only reports what that would do.
func (batches Batches) Save(ctx context.Context, project *store.Project, dryRun bool) (schemas.ImportReport, error) {
	whole := emptyReport()
	whole.DryRun = dryRun
	for _, b := range batches {
		report, err := b.save(ctx, project, dryRun)
		if err != nil {
			return whole, err
		}
		whole.Files = append(whole.Files, report.Files...)
		whole.Records = append(whole.Records, report.Records...)
		whole.Skipped = append(whole.Skipped, report.Skipped...)
		whole.Notices = append(whole.Notices, report.Notices...)
		whole.Redacted += report.Redacted
	}
	return whole, nil
}

func emptyReport() schemas.ImportReport {
	return schemas.ImportReport{Files: []schemas.ImportedFile{}, Records: []schemas.ImportedRecord{}, Skipped: []schemas.LeftOut{}}
}

func (b *Batch) save(ctx context.Context, project *store.Project, dryRun bool) (report schemas.ImportReport, err error) {
	if dryRun || b.Empty() {
		plan, err := b.Plan(project.Snapshot())
		if err != nil {
			return report, err
		}
		return plan.Report, nil
	}
	err = project.Write(ctx, func(tx *store.Tx) error {
		plan, err := b.Plan(tx.Snapshot)
		if err != nil {
			return err
		}
		err = tx.PutAll(plan.Bulk)
		report = plan.Report
		report.Notices = append(report.Notices, tx.Notices...)
		return err
	})
	return report, err
}
