package store

import "github.com/cairn/cairn/schemas"

// Forks says where HEAD left the branch's upstream, and the default branch.
func (v *Repo) Forks() schemas.Forks {
	head := v.s.Git()
	if head.Commit == "" {
		return schemas.Forks{}
	}
	return v.p.repo.Forks(head.Branch)
}
