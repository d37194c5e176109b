package store

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/history"
	"github.com/cairn/cairn/store/secrets"
)

const auditBatch = 64

// RecordAudit is what reading every file of one kind found, whatever the index lists.
type RecordAudit struct {
	IDs    []string // sorted
	Broken []schemas.Problem
	Strays []string // names in the folder that are not records
	// WithSecrets are the ids of the records whose files hold something that a reply would redact, sorted.
	WithSecrets []string
}

// AuditRecords reads every record of a kind.
func (s *Snapshot) AuditRecords(kind schemas.Kind) (audit RecordAudit) {
	if problem := s.FolderProblem(kind); problem != nil {
		return RecordAudit{Broken: []schemas.Problem{*problem}}
	}
	folder := schemas.Folder + "/" + kind.Dir()
	entries, err := os.ReadDir(s.p.Path(folder))
	if err != nil && !disk.Absent(err) {
		return RecordAudit{Broken: []schemas.Problem{*unreadable(folder, err)}}
	}
	for _, entry := range entries {
		if id, ok := kind.ID(entry.Name()); ok {
			audit.IDs = append(audit.IDs, id)
		} else if !strings.HasPrefix(entry.Name(), ".") {
			audit.Strays = append(audit.Strays, entry.Name())
		}
	}
	slices.Sort(audit.IDs)
	audit.WithSecrets = s.withSecrets(kind, audit.IDs)
	if kind == schemas.KindRule {
		for _, broken := range s.Contract().Broken {
			audit.Broken = append(audit.Broken, broken.Problem)
		}
		return audit
	}
	var mu sync.Mutex
	_ = disk.InBatches(audit.IDs, auditBatch, func(ids []string) error {
		own := s.p.Snapshot()
		for _, id := range ids {
			if problem := own.problemOf(schemas.Ref{Kind: kind, ID: id}); problem != nil {
				mu.Lock()
				audit.Broken = append(audit.Broken, *problem)
				mu.Unlock()
			}
		}
		return nil
	})
	slices.SortFunc(audit.Broken, func(a, b schemas.Problem) int { return strings.Compare(a.Path, b.Path) })
	return audit
}

func (s *Snapshot) withSecrets(kind schemas.Kind, ids []string) (found []string) {
	var mu sync.Mutex
	_ = disk.InBatches(ids, auditBatch, func(ids []string) error {
		own := s.p.Snapshot()
		for _, id := range ids {
			if own.holdsSecret(schemas.Ref{Kind: kind, ID: id}) {
				mu.Lock()
				found = append(found, id)
				mu.Unlock()
			}
		}
		return nil
	})
	slices.Sort(found)
	return found
}

// holdsSecret reads the whole file, since a comment or a person's own field is shared too.
func (s *Snapshot) holdsSecret(ref schemas.Ref) bool {
	data, _ := s.Raw(ref) // One that cannot be read is a problem of its own.
	if ref.Kind == schemas.KindTask {
		if task, _ := s.Task(ref.ID); task != nil {
			return secrets.Count(task) > 0
		}
	}
	return secrets.Count(string(disk.Text(data))) > 0
}

func (s *Snapshot) problemOf(ref schemas.Ref) (problem *schemas.Problem) {
	if ref.Kind == schemas.KindTask {
		_, problem = s.Task(ref.ID)
	} else {
		_, problem = s.Note(ref.Kind, ref.ID)
	}
	return problem
}

// Chain is one record's log, once each revision was rebuilt and checked.
type Chain struct {
	history.Damage
	Ref       schemas.Ref
	Revisions int
	Err       error
	// Worktree names the other worktree whose history it is, which only that one may write.
	Worktree string

	store history.Store
}

// AuditChains follows every chain of every worktree.
func (v *History) AuditChains() (chains []Chain, err error) {
	own := v.p.ownHistory()
	stores := own.All()
	if backlog, waiting := v.p.backlog(); waiting {
		stores = append(stores, backlog)
	}
	live := own.Siblings()
	for _, store := range stores {
		refs, err := store.Refs()
		if err != nil {
			return nil, errors.New("cannot read history: " + disk.Cause(err))
		}
		for _, ref := range refs {
			chain := Chain{Ref: ref, store: store}
			if slices.Contains(live, store) {
				chain.Worktree = store.Name()
			}
			chains = append(chains, chain)
		}
	}
	return chains, disk.InBatches(chains, auditBatch, func(share []Chain) error {
		for i := range share {
			chain := &share[i]
			chain.Damage, chain.Err = chain.store.Walk(chain.Ref, func(schemas.Revision) { chain.Revisions++ })
		}
		return nil
	})
}

// Behind reports whether revisions wait in .cairn/local for the git folder to become writable.
func (v *History) Behind() bool {
	backlog, waiting := v.p.backlog()
	return waiting && !backlog.Empty()
}

// RepairHistory lets history catch up, and mends each damaged log that is not a live sibling's. It says what it did.
func (p *Project) RepairHistory(ctx context.Context) (fixed []string, err error) {
	s := p.Snapshot()
	chains, err := s.History.AuditChains()
	chains = slices.DeleteFunc(chains, func(chain Chain) bool { return chain.FirstLine == 0 || chain.Worktree != "" })
	if err != nil || len(chains) == 0 && !s.History.Behind() {
		return nil, err
	}
	err = p.Write(ctx, func(tx *Tx) error {
		for _, chain := range chains {
			if err := tx.repairChain(chain); err != nil {
				return fmt.Errorf("cannot mend the history of %s: %s", chain.Ref.Kind.Path(chain.Ref.ID), disk.Cause(err))
			}
			fixed = append(fixed, fmt.Sprintf("mended the history of %s, keeping %d revisions", chain.Ref.Kind.Path(chain.Ref.ID), chain.Revisions))
		}
		if !tx.History.Behind() {
			return nil
		}
		if err := p.catchUpHistory(); err != nil {
			return errors.New("history cannot catch up: " + disk.Cause(err))
		}
		fixed = append(fixed, "moved the waiting revisions into history")
		return nil
	})
	return fixed, err
}

// repairChain also logs the present file, since the damage may have taken the latest revision.
func (tx *Tx) repairChain(chain Chain) error {
	if err := chain.store.Repair(chain.Ref); err != nil || chain.store != tx.p.ownHistory().Store {
		return err
	}
	present, _ := tx.Raw(chain.Ref)
	if present == nil || chain.Unreadable == 0 {
		return nil
	}
	return chain.store.Append([]schemas.Revision{{Ref: chain.Ref, At: time.Now(), Source: schemas.SourceCairn, Git: tx.Git(), Content: present}})
}
