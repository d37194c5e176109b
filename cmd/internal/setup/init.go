package setup

import (
	"context"
	"slices"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store"
	"github.com/cairn/cairn/store/managed"
	"github.com/cairn/cairn/tools/importer"
	"github.com/cairn/cairn/tools/instructions"
)

// InitOptions are the flags of `cairn init`.
type InitOptions struct {
	Clients []string
	DryRun  bool
	NoHooks bool
	// Offers means that the caller goes on to offer the import and the review, so the report need not ask for them.
	Offers bool
	// Progress is told once if the work takes long.
	Progress func(step string)
}

// Init sets a project up. A file that cannot be edited is reported, and the rest are still done.
func Init(ctx context.Context, project *store.Project, options InitOptions) (*Report, error) {
	chosen, err := inProject.choose(project.Root, options.Clients)
	if err != nil {
		return nil, err
	}
	before := project.Snapshot().Setup() // Taking the lock creates a private .cairn.
	report := &Report{DryRun: options.DryRun}
	if options.Progress != nil {
		slow := time.AfterFunc(time.Second, func() { options.Progress("Reading the project's build files and git's history...") })
		defer slow.Stop()
	}
	report.DeadReferences = len(instructions.DeadReferences(project.Snapshot()))
	return report, underLock(ctx, project, report, func(tx *store.Tx, p *plan) error {
		hasRules := before.Project == nil && anyExists(p.root, ruleFiles...)
		p.receipt.WasPrivate = p.receipt.WasPrivate || before.Private
		for _, it := range commonPieces() {
			if it.kind != kindMerge || tx.Repo.Exists() {
				p.add(it)
			}
		}
		for _, c := range chosen {
			p.addClient(c, options.NoHooks)
		}
		checks := importer.Checks(tx.Snapshot)
		noTests := !checks.Tests && !slices.ContainsFunc(tx.Contract().Items, isOwnCheck)
		proposals := p.unproposed(tx.Snapshot, checks.Items)
		p.storeReceipt()

		if err := p.share(tx, before); err != nil {
			return err
		}
		if err := p.apply(); err != nil {
			return err
		}
		// A failure of any of these is in the report, and stops nothing else.
		if tx.Repo.Exists() && tx.Repo.LacksDriver() {
			_ = report.do(actionUpdate, gitConfig, kindMerge, tx.DefineDriver)
		}
		for _, item := range proposals {
			_ = report.do(actionCreate, schemas.KindRule.Path(item.ID), "proposed "+string(item.Kind), func() error { return tx.SaveItem(item) })
			if caveat := checks.Caveats[item.ID]; caveat != "" {
				report.note(schemas.KindRule.Path(item.ID), "it "+caveat)
			}
		}
		p.noteIgnored(tx.Repo)
		p.noteEntryName()
		report.Importable = hasRules
		p.advise(chosen, options, findings{rules: hasRules, proposals: len(proposals) > 0, noTests: noTests, git: tx.Repo.Exists()})
		return nil
	})
}

const gitConfig = ".git/config"

// underLock runs a change with the write lock held. A dry run takes no lock, since that would create .cairn.
func underLock(ctx context.Context, project *store.Project, report *Report, change func(*store.Tx, *plan) error) error {
	run := func(tx *store.Tx) error {
		p, err := newPlan(tx.Snapshot, report)
		if err != nil {
			return err
		}
		return change(tx, p)
	}
	if report.DryRun {
		return run(&store.Tx{Snapshot: project.Snapshot()})
	}
	return project.Write(ctx, run)
}

func hooksOf(c client) []piece {
	return slices.DeleteFunc(slices.Clone(c.pieces), func(it piece) bool { return it.kind != kindHooks })
}

func (p *plan) addClient(c client, noHooks bool) {
	p.report.Clients = append(p.report.Clients, c.name)
	for _, it := range c.pieces {
		switch {
		case it.kind == kindHooks && noHooks:
		case it.kind == kindImport:
			if p.needsImport(it) {
				p.add(p.withEntryName(it))
			}
		default:
			p.add(it)
		}
	}
	if noHooks {
		p.drop(hooksOf(c))
	}
	p.noteObstacles(c, noHooks)
}

func isOwnCheck(item *schemas.Item) bool { return item.Kind == schemas.ItemCheck && item.Origin == "" }

// unproposed gives the checks that are new. One that was proposed before and deleted is not proposed again.
func (p *plan) unproposed(s *store.Snapshot, checks []*schemas.Item) []*schemas.Item {
	return slices.DeleteFunc(checks, func(item *schemas.Item) bool {
		existing, err := s.Raw(schemas.Ref{Kind: schemas.KindRule, ID: item.ID})
		if existing != nil || err != nil || p.receipt.Proposals[item.ID] != "" {
			return true
		}
		item.Derive()
		p.receipt.Proposals[item.ID] = item.Digest
		return false
	})
}

// share writes project.json, and lets git see .cairn.
func (p *plan) share(tx *store.Tx, before schemas.Setup) error {
	if err := p.saveProject(tx); err != nil || !tx.Setup().Private {
		return err
	}
	if !before.HasFolder {
		return tx.SetPrivate(false)
	}
	p.report.note(schemas.Folder, "it was private, and git sees it from now on. Read its records before you commit them")
	return p.report.do(actionDelete, store.PrivateFile, "it kept the records out of git", func() error { return tx.SetPrivate(false) })
}

func (p *plan) saveProject(tx *store.Tx) error {
	project := tx.Setup().Project
	action := actionCreate
	if project != nil {
		action = actionUpdate
		if project.Managed[managed.EntryFile] == p.region {
			return nil
		}
	}
	return p.report.do(action, store.ProjectFile, "id and settings", func() error { return tx.SaveProject(p.region) })
}
