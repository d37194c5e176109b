package git

import (
	"os"
	"path/filepath"
)

// Siblings gives the project as each other worktree of the repository has it, with no process.
// A worktree counts only while it points back at the repository, so one that was deleted or moved is left out.
func (r Repo) Siblings() []Repo {
	if !r.Exists() {
		return nil
	}
	var siblings []Repo
	add := func(top, dir string) {
		work := filepath.Join(top, r.Prefix())
		// On another branch a symlink may stand where the project's folder is here.
		if sameDir(gitDir(top), dir) && (work == top || resolve(top, work) == work) {
			siblings = append(siblings, Repo{Work: work, Top: top, Dir: dir, CommonDir: r.CommonDir})
		}
	}
	if r.Dir != r.CommonDir {
		add(filepath.Dir(r.CommonDir), r.CommonDir)
	}
	linked, _ := os.ReadDir(filepath.Join(r.CommonDir, "worktrees"))
	for _, entry := range linked {
		dir := filepath.Join(r.CommonDir, "worktrees", entry.Name())
		if dir == r.Dir {
			continue
		}
		if pointer, ok := readLine(filepath.Join(dir, "gitdir")); ok {
			add(filepath.Dir(resolve(dir, pointer)), dir)
		}
	}
	return siblings
}

func sameDir(a, b string) bool {
	if a == b {
		return true
	}
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}

// WorktreeID names this worktree among those of its repository. It survives a move.
func (r Repo) WorktreeID() string {
	if r.Dir == r.CommonDir {
		return "."
	}
	return filepath.Base(r.Dir)
}

// Name is what a person calls this worktree: its folder.
func (r Repo) Name() string {
	if !r.Exists() {
		return filepath.Base(r.Work)
	}
	return filepath.Base(r.Top)
}
