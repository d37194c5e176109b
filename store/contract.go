package store

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/cite"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/internal/history"
	"github.com/cairn/cairn/store/record"
)

// contractState keeps the parsed contract for as long as its files stay the same.
type contractState struct {
	mu      sync.Mutex  // held for a whole sweep, so that vouched never speaks for one under way
	vouched atomic.Bool // no change was reported since the last sweep
	last    disk.Cache[contractPremise, sweptContract]
	files   disk.Memo[parsedItem]

	sources  sourceScopes
	followed disk.Cache[scopesKey, *schemas.Contract]
	lenders  disk.Cache[git.Repo, *Project]
	joined   disk.Cache[[2]*schemas.Contract, *schemas.Contract]
	leftOut  disk.Cache[cite.GitPosition, []string]
	tracked  disk.Cache[cite.GitPosition, bool]
}

// contractPremise is what the contract depends on besides its files.
type contractPremise struct{ projectID, branch string }

type sweptContract struct {
	contract *schemas.Contract
	listing  []disk.Entry // nil unless every stamp in it could be trusted
}

type parsedItem struct {
	item   *schemas.Item
	broken *schemas.BrokenItem
}

func (c *contractState) invalidate() { c.vouched.Store(false) }

// Contract is the contract, with every file checked against the disk in this call, unless the snapshot trusts the watcher.
func (s *Snapshot) Contract() *schemas.Contract {
	if s.contract != nil {
		return s.contract
	}
	contract := s.ownContract()
	if problem := s.absentContract(); problem != nil {
		s.contract = &schemas.Contract{Items: contract.Items, Broken: append([]schemas.BrokenItem{{Problem: *problem}}, contract.Broken...)}
	} else {
		s.contract = s.followRenames(s.followSources(s.withBorrowed(contract)))
	}
	return s.contract
}

// ownContract is what this worktree's files say.
func (s *Snapshot) ownContract() *schemas.Contract {
	if s.trusting {
		s.catchUp()
	}
	premise := contractPremise{s.projectID(), s.Git().Branch}
	state := &s.p.contract
	state.mu.Lock()
	defer state.mu.Unlock()
	swept, known := state.last.Get(premise)
	vouched := state.vouched.Swap(true)
	if !known || !vouched || !s.trusting {
		swept = s.sweepContract(swept)
		state.last.Put(premise, swept, 1, 1)
	}
	return swept.contract
}

// TrustWatcher lets this snapshot take the cached contract while the watcher
// vouches for it. A gate must not call it.
func (s *Snapshot) TrustWatcher() { s.trusting = s.p.changes.watched.Load() }

// Item reads one contract item without the rest. It is nil if there is none that can be used.
func (s *Snapshot) Item(id string) *schemas.Item {
	if s.contract != nil {
		return s.contract.Item(id)
	}
	if !fileID(id) || s.FolderProblem(schemas.KindRule) != nil {
		return nil
	}
	stamp, err := disk.Lstat(s.p.Path(schemas.KindRule.Path(id)))
	if err != nil && len(s.p.repo.Siblings()) > 0 {
		return s.Contract().Item(id) // Another worktree may lend it.
	}
	if err != nil {
		return nil
	}
	item := s.parseItem(id, stamp).item
	if item == nil || s.foreign(schemas.Ref{Kind: schemas.KindRule, ID: id}, item.ProjectID) != nil {
		return nil
	}
	return s.p.inOneDialect(s.withHistory(item))
}

func (s *Snapshot) sweepContract(earlier sweptContract) sweptContract {
	taken := time.Now()
	entries, problem := s.listContract()
	if problem != nil {
		return sweptContract{contract: &schemas.Contract{Broken: []schemas.BrokenItem{{Problem: *problem}}}}
	}
	if earlier.listing != nil && slices.Equal(earlier.listing, entries) {
		return earlier
	}

	contract := &schemas.Contract{}
	trusted := true
	for _, file := range s.parseItems(entries) {
		trusted = trusted && file.Stamp.SettledAt(taken)
		switch {
		case file.broken != nil:
			trusted = false // The read may have failed for a passing reason.
			contract.Broken = append(contract.Broken, *file.broken)
		case file.item != nil:
			if problem := s.foreign(schemas.Ref{Kind: schemas.KindRule, ID: file.item.ID}, file.item.ProjectID); problem != nil {
				contract.Broken = append(contract.Broken, schemas.BrokenItem{ID: file.item.ID, Paths: file.item.Paths, Problem: *problem})
			} else {
				contract.Items = append(contract.Items, s.p.inOneDialect(s.withHistory(file.item)))
			}
		}
	}
	slices.SortFunc(contract.Items, func(a, b *schemas.Item) int { return strings.Compare(a.ID, b.ID) })
	slices.SortFunc(contract.Broken, func(a, b schemas.BrokenItem) int { return strings.Compare(a.ID, b.ID) })
	if !trusted {
		entries = nil
	}
	if was := earlier.contract; was != nil && len(was.Broken)+len(contract.Broken) == 0 && slices.Equal(was.Items, contract.Items) {
		contract = was // What was worked out from it still holds.
	}
	return sweptContract{contract, entries}
}

func (s *Snapshot) listContract() ([]disk.Entry, *schemas.Problem) {
	if problem := s.FolderProblem(schemas.KindRule); problem != nil {
		return nil, problem
	}
	dir := schemas.Folder + "/" + schemas.KindRule.Dir()
	entries, err := disk.List(s.p.Path(dir))
	if err != nil {
		return nil, unreadable(dir, err)
	}
	return entries, nil
}

// contractFile is an entry of the contract's folder. One that is no record has neither an item nor a problem.
type contractFile struct {
	disk.Entry
	parsedItem
}

// worthIndex is how many rules take longer to parse than the saved index takes to open.
const worthIndex = 48

// parseItems reads the entries on all cores.
func (s *Snapshot) parseItems(entries []disk.Entry) []contractFile {
	const batchSize = 32
	if len(entries) > worthIndex {
		s.Catalog.assumingIndex().Load()
	}
	files := make([]contractFile, len(entries))
	for i, entry := range entries {
		files[i].Entry = entry
	}
	_ = disk.InBatches(files, batchSize, func(batch []contractFile) error {
		for i, file := range batch {
			if id, ok := schemas.KindRule.ID(file.Name); ok {
				batch[i].parsedItem = s.parseItem(id, file.Stamp)
			}
		}
		return nil
	})
	return files
}

func (s *Snapshot) parseItem(id string, stamp disk.Stamp) parsedItem {
	rel := schemas.KindRule.Path(id)
	file, err := s.p.contract.files.Get(id, stamp,
		func() ([]byte, error) { return disk.Read(s.p.Path(rel), stamp, record.MaxFileBytes) },
		func(data []byte) (file parsedItem) {
			file.item, file.broken = s.p.parseItem(id, data)
			return file
		})
	if err != nil && !disk.Absent(err) {
		file.broken = &schemas.BrokenItem{ID: id, Problem: *unreadable(rel, err)}
	}
	return file
}

// withHistory lets policy weigh an item that has no approval against what Cairn last wrote of it.
func (s *Snapshot) withHistory(item *schemas.Item) *schemas.Item {
	if item.Approval != nil {
		return item
	}
	ref := schemas.Ref{Kind: schemas.KindRule, ID: item.ID}
	latest, err := s.p.ownHistory().Latest(ref)
	if err != nil || latest.Number == 0 || latest.Deleted {
		return item
	}
	if data, _ := s.Raw(ref); history.Digest(data) == latest.Digest {
		return item // The file is that very revision.
	}
	written, err := s.History.Revision(ref, latest.Number)
	if err != nil {
		return item
	}
	was, _ := record.ParseItem(item.ID, written.Content)
	return s.p.policy.Unapproved(item, schemas.LastWrite{Item: was, Branch: latest.Git.Branch}, s.Git().Branch)
}
