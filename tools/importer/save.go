package importer

import (
	"context"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
)

// Save writes what was read in one transaction or, in a dry run, only reports what that would do.
func (b *Batch) Save(ctx context.Context, project *store.Project, dryRun bool) (report schemas.ImportReport, err error) {
	if dryRun || b.Empty() {
		plan, err := b.Plan(project.Snapshot())
		if err != nil {
			return report, err
		}
		plan.Report.DryRun = dryRun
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
