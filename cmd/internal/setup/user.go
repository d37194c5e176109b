package setup

import (
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/managed"
)

// InitUser connects the user's own clients, for every repository. It touches no project.
func InitUser(ctx context.Context, options InitOptions) (*Report, error) {
	p, unlock, err := newUserPlan(ctx, options.DryRun)
	if err != nil {
		return nil, err
	}
	defer unlock()
	chosen, err := p.configs.choose("", options.Clients)
	if err != nil {
		return nil, err
	}
	for _, c := range chosen {
		p.addClient(c, options.NoHooks)
	}
	if receipt := p.open(p.receiptFile); receipt.Exists || len(p.changed()) > 0 {
		p.noteNewFolders(receipt)
		p.storeReceipt()
	}
	if err := p.apply(); err != nil {
		return nil, err
	}
	p.advise(chosen, options, findings{git: true})
	if len(chosen) > 0 {
		p.report.Notes = append(p.report.Notes, "A repository's records stay private, in a .cairn that git ignores, until you run `cairn init` there.")
	}
	return p.report, nil
}

// UninstallUser takes out what InitUser added, and nothing that a person has edited since.
func UninstallUser(ctx context.Context, dryRun bool) (*Report, error) {
	p, unlock, err := newUserPlan(ctx, dryRun)
	if err != nil {
		return nil, err
	}
	defer unlock()
	pieces := p.configs.pieces()
	p.drop(pieces)
	for _, name := range slices.Sorted(maps.Keys(p.receipt.Files)) {
		known := slices.ContainsFunc(pieces, func(it piece) bool { return it.file == name })
		if !known && len(p.receipt.file(name).Pieces) > 0 {
			p.report.fail(name, "its client's folder is elsewhere now", "set the client's variable, such as CODEX_HOME, as it was for `cairn init --user`, and run the command again")
		}
	}
	if err := p.apply(); err != nil {
		return nil, err
	}
	// After a problem the receipt stays, for the run that finishes the job.
	if receipt := p.open(p.receiptFile); receipt.Exists && len(p.report.Problems) == 0 {
		err = p.report.do(actionDelete, receipt.path(), "nothing is left to undo", func() error { return p.deleteFile(receipt) })
	}
	return p.report, err
}

// newUserPlan locks before it reads: of two runs at once, the second must build on what the first wrote.
func newUserPlan(ctx context.Context, dryRun bool) (p *plan, unlock func(), err error) {
	home, homeErr := os.UserHomeDir()
	settings, settingsErr := os.UserConfigDir()
	if err := errors.Join(homeErr, settingsErr); err != nil {
		return nil, nil, err
	}
	unlock = func() {}
	if !dryRun {
		if err := disk.MakeDir(home); err != nil {
			return nil, nil, err
		}
		unlock, err = disk.LockWithoutTrace(ctx, filepath.Join(home, ".cairn-setup.lock"))
		if err != nil {
			return nil, nil, err
		}
	}
	p = &plan{
		configs:     userConfigs(home, settings),
		receiptFile: filepath.ToSlash(filepath.Join(settings, "cairn", "installed.json")),
		report:      &Report{DryRun: dryRun},
	}
	if err := p.loadReceipt(); err != nil {
		unlock()
		return nil, nil, err
	}
	return p, unlock, nil
}

// openUserFile follows symlinks wherever they lead, since people keep their settings in a repository of dotfiles.
// It gives the nearest folder above the file that exists, to which the file's name is relative.
func openUserFile(name string) (file *managed.File, base string, err error) {
	name = filepath.FromSlash(name)
	if target, err := filepath.EvalSymlinks(name); err == nil {
		name = target
	}
	base = filepath.Dir(name)
	for !anyExists(base, ".") && base != filepath.Dir(base) {
		base = filepath.Dir(base)
	}
	rel, _ := filepath.Rel(base, name) // The one lies under the other.
	base, err = filepath.EvalSymlinks(base)
	if err != nil {
		return nil, "", errors.New(disk.Cause(err))
	}
	file, err = managed.Open(base, filepath.ToSlash(rel))
	if err == nil {
		file.CreatePrivate() // Clients go on to keep credentials in these files.
	}
	return file, filepath.ToSlash(base), err
}
