// Package store does all of Cairn's disk and git access. A Project lives as
// long as its process and keeps caches; a Snapshot is one call's view of it.
package store

import (
	"path/filepath"
	"sync"

	"github.com/git-pkgs/gitignore"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
)

// Project is one worktree's records and files. It is safe for concurrent use.
type Project struct {
	Root string

	repo   git.Repo
	policy Policy

	writing sync.Mutex // spares this process's writers the wait in the kernel
	changes changeFeed

	contract  contractState
	tasks     disk.Memo[parsed[schemas.Task]]
	notes     disk.Memo[parsed[schemas.Note]]
	digests   disk.Memo[string]
	ignored   disk.Memo[*gitignore.Matcher]
	commits   disk.Cache[commitRange, []string]
	deletions disk.Cache[string, []schemas.Deletion]
	lines     disk.Cache[lineOfWork, schemas.Commits]
	earlier   disk.Cache[earlierKey, []byte]

	setup    setupState
	catalog  catalogState
	history  historyState
	cites    citeState
	siblings siblingSet
}

// notesKept is small, since a note is quick to parse again and a large store is seldom asked for the same ones.
const notesKept = 1024

// Policy makes the decisions whose results the store's caches hold.
type Policy interface {
	// Replaces reports whether one note takes another out of the results.
	Replaces(newer, older schemas.Card) bool
	// Unapproved gives an item whose file has no approval, as it stands after what Cairn last wrote there.
	Unapproved(item *schemas.Item, last schemas.LastWrite, branch string) *schemas.Item
}

// Open prepares the project at root, which Find or Named gave. It creates nothing.
func Open(root string, policy Policy) (*Project, error) {
	root, err := realDir(root)
	if err != nil {
		return nil, err
	}
	p := &Project{Root: root, repo: git.Discover(root), policy: policy}
	p.notes.Limit = notesKept
	return p, nil
}

// Folder is the project's .cairn.
func (p *Project) Folder() string { return filepath.Join(p.Root, schemas.Folder) }

// Local holds what can be deleted: the index, results and locks.
func (p *Project) Local() string { return filepath.Join(p.Root, schemas.Folder, "local") }

// Shared holds what outlives the worktree's files: history and claims.
func (p *Project) Shared() string {
	if !p.repo.Exists() {
		return p.Local()
	}
	if prefix := p.repo.Prefix(); prefix != "" {
		return filepath.Join(p.repo.CommonDir, "cairn", "projects", schemas.ShortDigest(12, prefix))
	}
	return filepath.Join(p.repo.CommonDir, "cairn")
}

// Path turns a project path into one of this machine.
func (p *Project) Path(rel string) string { return filepath.Join(p.Root, rel) }

// Warm brings the index up to date ahead of the first call.
func (p *Project) Warm() {
	p.Snapshot().Catalog.Problems()
	p.SweepLeftovers()
}

// Close saves what is worth keeping of the caches.
func (p *Project) Close() {
	p.index().Close()
	p.cites.close()
}
