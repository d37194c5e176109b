package store

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/glob"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/cite"
	"github.com/cairn/cairn/store/internal/scopemoves"
	"github.com/cairn/cairn/store/paths"
	"github.com/cairn/cairn/store/record"
)

// The changes in this file are to an item as it is read. Its digest and its standing stay those of its file.

// inOneDialect gives an item whose globs are translated, and split where one entry holds a list.
func (p *Project) inOneDialect(item *schemas.Item) *schemas.Item {
	read := *item
	changed := false
	for _, list := range []*[]string{&read.Paths, &read.Inputs, &read.Exclude, &read.Outputs} {
		if !slices.ContainsFunc(*list, func(entry string) bool { return strings.ContainsAny(entry, ",({") }) {
			continue
		}
		var patterns []string
		for _, entry := range *list {
			for _, pattern := range SplitPaths(glob.Translate(entry), p.Has) {
				clean, inside := paths.Relative("", pattern)
				if !inside {
					clean = entry
				}
				patterns = append(patterns, clean)
			}
		}
		changed = changed || !slices.Equal(patterns, *list)
		*list = patterns
	}
	if !changed {
		return item
	}
	return &read
}

// everyReading is a scope for the index, which cannot ask the disk whether a comma is part of a name.
func everyReading(patterns []string) []string {
	all := patterns
	for _, pattern := range patterns {
		if strings.ContainsAny(pattern, ",({") {
			all = schemas.Union(all, record.SplitList(glob.Translate(pattern))...)
		}
	}
	return all
}

// RulesBeyondCatalog gives the approved items that a search by path would miss: those whose files were renamed
// or whose source has other globs, and those of other worktrees.
// It reads the whole contract only if there may be any.
func (s *Snapshot) RulesBeyondCatalog() (items []*schemas.Item) {
	saved := s.p.loadMoves()
	renamed := saved.Rescoped || s.Git().Commit != "" && saved.At != s.Repo.gitPosition()
	for _, now := range saved.Moved {
		renamed = renamed || len(now) > 0
	}
	borrows := len(s.lenders()) > 0
	if !renamed && !borrows {
		return nil
	}
	for _, item := range s.Contract().Items {
		if item.Standing == schemas.Approved && (borrows || item.Followed) {
			items = append(items, item)
		}
	}
	return items
}

// scopesKey is all that the renames of a contract's scopes depend on.
type scopesKey struct {
	contract *schemas.Contract
	at       cite.GitPosition
}

// followRenames widens each scope whose files git has renamed to where they are now.
func (s *Snapshot) followRenames(contract *schemas.Contract) *schemas.Contract {
	if len(contract.Items) == 0 || s.Git().Commit == "" {
		return contract
	}
	key := scopesKey{contract, s.Repo.gitPosition()}
	followed, known := s.p.contract.followed.Get(key)
	if known {
		return followed
	}
	moved, err := s.p.movedScopes(contract, key.at)
	if err != nil {
		return contract // Git is asked again in the next call.
	}
	followed = withMoves(contract, moved)
	s.p.contract.followed.Put(key, followed, 1, 1)
	return followed
}

// FollowUnstagedMoves makes this snapshot's contract also follow what was moved with no word to git. That takes a look
// at the folder of every scope, which is little beside a gate's other work.
func (s *Snapshot) FollowUnstagedMoves() {
	contract := s.Contract()
	if s.Git().Commit == "" {
		return
	}
	known := s.p.loadMoves().Moved
	patterns := slices.DeleteFunc(scopesOf(contract), func(pattern string) bool {
		now, untracked := known[pattern]
		return untracked && !slices.Contains(now, pattern) // Git would be asked in vain, in every call.
	})
	// If git fails, the scopes stay as its index has them.
	if moved, _ := scopemoves.Unstaged(s.p.repo, patterns); len(moved) > 0 {
		s.contract = withMoves(contract, moved)
	}
}

func withMoves(contract *schemas.Contract, moved map[string][]string) *schemas.Contract {
	followed := &schemas.Contract{Items: slices.Clone(contract.Items), Broken: contract.Broken}
	for i, item := range contract.Items {
		for _, pattern := range item.Paths {
			now := moved[pattern]
			if len(now) == 0 {
				continue
			}
			wider := *followed.Items[i]
			wider.Paths = schemas.Union(slices.Clone(wider.Paths), now...)
			wider.Followed = true
			if !slices.Contains(now, pattern) {
				wider.Renamed = append(slices.Clip(wider.Renamed), pattern)
			}
			followed.Items[i] = &wider
		}
	}
	return followed
}

func scopesOf(contract *schemas.Contract) (patterns []string) {
	for _, item := range contract.Items {
		if item.Standing != schemas.Deprecated {
			patterns = append(patterns, item.Paths...)
		}
	}
	return patterns
}

// firstApprovals says when each pattern of the rules in force was first approved.
func firstApprovals(contract *schemas.Contract) map[string]time.Time {
	approved := map[string]time.Time{}
	for _, item := range contract.Items {
		if item.Standing != schemas.Approved {
			continue
		}
		for _, pattern := range item.Paths {
			if first, known := approved[pattern]; !known || item.Approval.At.Before(first) {
				approved[pattern] = item.Approval.At
			}
		}
	}
	return approved
}

// savedMoves spares the next process its questions to git.
type savedMoves struct {
	At       cite.GitPosition `json:"at"`
	Patterns string           `json:"patterns"`
	// Rescoped says that some rule has taken other paths from its source.
	Rescoped bool `json:"rescoped,omitempty"`
	scopemoves.Moves
}

const scopesFile = "scopes.json"

// loadMoves gives nothing for a file that cannot be read, which is then worked out again.
func (p *Project) loadMoves() (saved savedMoves) {
	const maxBytes = 8 << 20
	data, err := disk.Load(p.derivedFile(scopesFile), maxBytes)
	if err != nil || json.Unmarshal(data, &saved) != nil {
		return savedMoves{}
	}
	return saved
}

func (p *Project) movedScopes(contract *schemas.Contract, at cite.GitPosition) (map[string][]string, error) {
	patterns := scopesOf(contract)
	approved := firstApprovals(contract)
	premises := slices.Clone(patterns)
	for _, pattern := range patterns {
		premises = append(premises, strconv.FormatInt(approved[pattern].Unix(), 10))
	}
	digest := schemas.ShortDigest(32, premises...)
	saved := p.loadMoves()
	if saved.At == at && saved.Patterns == digest {
		return saved.Moved, nil
	}
	moves, err := scopemoves.Find(p.repo, patterns, approved, saved.Moves)
	if err != nil {
		return nil, err
	}
	rescoped := slices.ContainsFunc(contract.Items, func(item *schemas.Item) bool { return item.Rescoped })
	p.saveDerived(scopesFile, savedMoves{at, digest, rescoped, moves})
	return moves.Moved, nil
}
