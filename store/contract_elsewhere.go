package store

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/record"
)

// This file finds the parts of the contract that this worktree's disk lacks: in other worktrees, and in git.

const (
	contractFolder = schemas.Folder + "/contract"
	lendersKept    = 256
)

// lender opens another worktree for its set-up and its contract.
func (p *Project) lender(repo git.Repo) *Project {
	other, known := p.contract.lenders.Get(repo)
	if !known {
		other = &Project{Root: repo.Work, repo: repo, policy: p.policy}
		p.contract.lenders.Put(repo, other, 1, lendersKept)
	}
	return other
}

// lenders are the worktrees whose items git cannot have brought here: those with
// a private .cairn and, while this one is not set up, those that are.
func (s *Snapshot) lenders() (found []*Project) {
	for _, repo := range s.p.repo.Siblings() {
		other := s.p.lender(repo)
		if s.Setup().Project != nil && !other.has(PrivateFile) {
			continue
		}
		if setup := other.readSetup(); setup.Private || setup.Project != nil && s.Setup().Project == nil {
			found = append(found, other)
		}
	}
	return found
}

// withBorrowed adds the lenders' items. This worktree's own verdict on an item stands.
func (s *Snapshot) withBorrowed(contract *schemas.Contract) *schemas.Contract {
	for _, other := range s.lenders() {
		contract = s.p.joined(contract, other.Snapshot().ownContract(), other.repo.Name())
	}
	return contract
}

// joined gives the same value for the same two contracts, so that what is worked out from it can be kept.
func (p *Project) joined(own, lent *schemas.Contract, worktree string) *schemas.Contract {
	if len(lent.Items)+len(lent.Broken) == 0 {
		return own
	}
	key := [2]*schemas.Contract{own, lent}
	both, known := p.contract.joined.Get(key)
	if known {
		return both
	}
	lacks := func(id string) bool {
		item := own.Item(id)
		return (item == nil || item.Standing == schemas.Proposed) && own.Problem(id) == nil
	}
	both = &schemas.Contract{Broken: slices.Clone(own.Broken)}
	for _, item := range lent.Items {
		if item.Standing != schemas.Proposed && lacks(item.ID) {
			both.Items = append(both.Items, item)
		}
	}
	both.Items = append(both.Items, own.Items...)
	slices.SortStableFunc(both.Items, func(a, b *schemas.Item) int { return strings.Compare(a.ID, b.ID) })
	both.Items = slices.CompactFunc(both.Items, func(a, b *schemas.Item) bool { return a.ID == b.ID })
	for _, broken := range lent.Broken {
		if lacks(broken.ID) {
			broken.Problem.Cause += " (in the worktree " + worktree + ")"
			both.Broken = append(both.Broken, broken)
		}
	}
	const kept = 16
	p.contract.joined.Put(key, both, 1, kept)
	return both
}

// leftOut lists the tracked files that a sparse checkout keeps off the disk.
func (s *Snapshot) leftOut() []string {
	if !s.p.repo.Sparse() {
		return nil
	}
	return s.p.contract.leftOut.Latest(s.Repo.gitPosition(), func() []string {
		_, skipped, _ := s.p.repo.Tracked() // Where git fails, so does the finishing gate's own question to it.
		return skipped
	})
}

// sparseProblem says that a sparse checkout leaves out the settings or a part of the contract, or is nil.
func (s *Snapshot) sparseProblem() *schemas.Problem {
	if !slices.ContainsFunc(s.leftOut(), func(file string) bool {
		return (file == ProjectFile || strings.HasPrefix(file, contractFolder+"/")) && !s.p.has(file)
	}) {
		return nil
	}
	return &schemas.Problem{
		Path: contractFolder, Code: schemas.ProblemUnreadable,
		Cause: "git has the project's rules and settings, and this sparse checkout leaves them out",
		Fix:   "run `git sparse-checkout add " + schemas.Folder + "` in the project's root",
	}
}

// absentContract says that git has a contract which the disk lacks, or is nil.
func (s *Snapshot) absentContract() *schemas.Problem {
	if problem := s.sparseProblem(); problem != nil {
		return problem
	}
	if !s.p.repo.Exists() || disk.IsDir(s.p.Path(contractFolder)) {
		return nil
	}
	tracked := s.p.contract.tracked.Latest(s.Repo.gitPosition(), func() bool {
		return s.p.repo.MayTrack(contractFolder+"/") && s.Repo.Tracks(contractFolder)
	})
	if !tracked {
		return nil
	}
	return &schemas.Problem{
		Path: contractFolder, Code: schemas.ProblemUnreadable, Cause: "git has this folder, and the disk lacks it",
		Fix: "run `git restore " + contractFolder + "` in the project's root, or commit its removal",
	}
}

// knownProject is project.json as git has it, or else a new one with the id that another worktree uses, if any does.
func (s *Snapshot) knownProject() schemas.Project {
	if !s.p.repo.Exists() {
		return schemas.Project{}
	}
	if data, err := s.p.repo.Run("cat-file", "blob", ":./"+ProjectFile); err == nil {
		if project, _ := record.ParseProject(data); project != nil {
			return *project
		}
	}
	for _, repo := range s.p.repo.Siblings() {
		if project := s.p.lender(repo).readSetup().Project; project != nil {
			return schemas.Project{ProjectID: project.ProjectID}
		}
	}
	return schemas.Project{}
}
