package store

import (
	"slices"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
)

// ScopeReader knows the rule files that give their own scope, in globs.
type ScopeReader interface {
	// ScopedSources lists those of them that the items were copied from.
	ScopedSources(items []*schemas.Item) []string
	// PresentScopes gives, by id, the scope of each unedited copy whose source now has other globs.
	PresentScopes(s *Snapshot, items []*schemas.Item) map[string][]string
}

var scopeReader ScopeReader

// RegisterScopeReader is called, at start-up, by the package that knows other tools' formats.
func RegisterScopeReader(reader ScopeReader) { scopeReader = reader }

// sourceScopes is what followSources has worked out.
type sourceScopes struct {
	files    disk.Cache[*schemas.Contract, []string]
	followed disk.Cache[sourcesKey, *schemas.Contract]
}

type sourcesKey struct {
	contract *schemas.Contract
	digest   string // of the source files
}

// followSources gives each unedited copy of a rule file the scope that the file has now.
func (s *Snapshot) followSources(contract *schemas.Contract) *schemas.Contract {
	if scopeReader == nil {
		return contract
	}
	known := &s.p.contract.sources
	files := known.files.Latest(contract, func() []string { return scopeReader.ScopedSources(contract.Items) })
	if len(files) == 0 {
		return contract
	}
	var digests []string
	for _, file := range files {
		digests = append(digests, s.Files.File(file).Digest)
	}
	return known.followed.Latest(sourcesKey{contract, schemas.ShortDigest(32, digests...)}, func() *schemas.Contract {
		scopes := scopeReader.PresentScopes(s, contract.Items)
		followed := &schemas.Contract{Items: slices.Clone(contract.Items), Broken: contract.Broken}
		for i, item := range contract.Items {
			if scope, changed := scopes[item.ID]; changed {
				present := *item
				present.Paths = scope
				present.Followed = true
				present.Rescoped = true
				followed.Items[i] = s.p.inOneDialect(&present)
			}
		}
		return followed
	})
}
