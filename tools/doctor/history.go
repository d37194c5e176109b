package doctor

import (
	"fmt"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

const (
	codeDamaged    = "history-damaged"
	fixPermissions = "check the permissions of the folder cairn in git's folder"
)

func (e *examination) history() {
	chains, err := e.s.History.AuditChains()
	if err != nil {
		e.fault(schemas.Folder, codeDamaged, err.Error(), fixPermissions)
		return
	}
	for _, chain := range chains {
		e.Revisions += chain.Revisions
		path := chain.Ref.Kind.Path(chain.Ref.ID)
		fix := runFix
		if chain.Worktree != "" {
			fix += fmt.Sprintf(" in the worktree %q", chain.Worktree)
		}
		if chain.Err != nil {
			e.fault(path, codeDamaged, "its history cannot be read: "+disk.Cause(chain.Err), fixPermissions)
		} else if chain.FirstLine > 0 {
			e.fault(path, codeDamaged, fmt.Sprintf("its history breaks at entry %d; revisions intact: %d, unreadable: %d", chain.FirstLine, chain.Revisions, chain.Unreadable), fix)
		}
	}
	if e.s.History.Behind() {
		e.warn(schemas.Folder+"/local", "history-behind", "some revisions are not yet in git's folder, so `git clean -x` would take them", runFix+" where that folder is writable")
	}
	// LostWork answers from the last search, so a full one comes first.
	if _, err := e.s.History.Lost(); err != nil {
		e.warn(schemas.Folder, "git-failed", err.Error(), "check that git runs here")
		return
	}
	e.Warnings = append(e.Warnings, e.s.History.LostWork()...)
}
