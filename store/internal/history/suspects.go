package history

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// suspect is a record whose file is not what Cairn last wrote.
type suspect struct {
	latest  schemas.Revision
	present []byte // nil if the file is gone
}

func (w Worktree) suspects(store Store, kind schemas.Kind, since int64) ([]suspect, error) {
	ids, err := store.ids(kind, logExt)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	folder := filepath.Join(w.Repo.Work, schemas.Folder, kind.Dir())
	dir, openErr := os.Open(folder)
	if openErr == nil {
		defer dir.Close()
	}
	read := func(name string) (present []byte, unchanged bool, err error) {
		if openErr != nil {
			return nil, false, openErr
		}
		stamp, err := disk.LstatIn(dir, name)
		if err != nil || stamp.SettledAt(time.Unix(0, since)) {
			return nil, err == nil, err
		}
		present, err = disk.Read(filepath.Join(folder, name), stamp, maxContent)
		return present, false, err
	}
	const batchSize = 128
	var mu sync.Mutex
	var suspects []suspect
	_ = disk.InBatches(ids, batchSize, func(batch []string) error {
		for _, id := range batch {
			present, unchanged, err := read(id + kind.Ext())
			if unchanged || err != nil && !disk.Absent(err) { // An unreadable file is a problem of its own.
				continue
			}
			ref := schemas.Ref{Kind: kind, ID: id}
			if end, err := store.tail(ref); err == nil && end.holdsWorkBeyond(Digest(present)) {
				mu.Lock()
				suspects = append(suspects, suspect{latest: end.last.revision(ref), present: present})
				mu.Unlock()
			}
		}
		return nil
	})
	slices.SortFunc(suspects, func(a, b suspect) int { return strings.Compare(a.latest.Ref.ID, b.latest.Ref.ID) })
	return suspects, nil
}

// holdsWorkBeyond reports whether the log ends in something that Cairn wrote and a file with this digest lacks.
func (t tail) holdsWorkBeyond(present string) bool {
	underWay := t.pending != nil && t.pending.Digest == present
	return !t.last.Outside && t.last.Digest != "" && t.last.Digest != present && !underWay
}

// deletedByHand reports whether the record lay in a private .cairn that has stood since.
// Git leaves such a folder alone, or removes it whole.
func (w Worktree) deletedByHand(latest schemas.Revision) bool {
	stamp, err := disk.Lstat(filepath.Join(w.Repo.Work, schemas.Folder, ".gitignore"))
	return err == nil && w.Private != nil && w.Private() && stamp.Modified <= latest.At.UnixNano()
}

// workedOnSince reports whether this worktree has worked on a removed one's record since.
func (w Worktree) workedOnSince(latest schemas.Revision) bool {
	own, err := w.Latest(latest.Ref)
	return err == nil && own.At.After(latest.At)
}

// uncommitted keeps the suspects that git took away, and holds in no commit.
func (w Worktree) uncommitted(store Store, suspects []suspect) ([]schemas.LostRecord, error) {
	own := store == w.Store
	suspects = slices.DeleteFunc(suspects, func(s suspect) bool {
		return own && s.present == nil && w.deletedByHand(s.latest) || !own && w.workedOnSince(s.latest)
	})
	if len(suspects) == 0 {
		return nil, nil
	}
	oldest := slices.MinFunc(suspects, func(a, b suspect) int { return a.latest.At.Compare(b.latest.At) })
	commits := newCommits(w.Repo, oldest.latest)
	var lost []schemas.LostRecord
	for _, suspect := range suspects {
		record := schemas.LostRecord{Ref: suspect.latest.Ref, At: suspect.latest.At, How: schemas.LostRemoved}
		if !own {
			record.Worktree = store.Name()
		} else if suspect.present != nil {
			record.How = schemas.LostRewound
			if !commits.checkedOut(record.Ref, suspect.present) {
				continue // A person edited it.
			}
		}
		var latest schemas.Revision
		var earlier []string
		_, err := store.Walk(record.Ref, func(revision schemas.Revision) {
			if !revision.Unconfirmed && !revision.Deleted {
				latest = revision
				earlier = append(earlier, commits.blobIDs(revision.Content)...)
			}
		})
		// If the log is damaged, its last readable revision may equal the file, and then nothing is lost.
		if err == nil && latest.Number > 0 && latest.Digest != Digest(suspect.present) && !commits.hold(latest, earlier) {
			record.Revision = latest.Number
			lost = append(lost, record)
		}
	}
	return lost, commits.err
}
