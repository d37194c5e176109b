package schemas

// Forks are the branches that the present one may have left.
type Forks struct {
	Upstream, Default Fork
	// Pushed says that this clone has pushed to the upstream.
	Pushed bool
}

// Fork is where HEAD left another branch. It is empty if there is no such branch.
type Fork struct {
	// Name is as git shows it, such as origin/main, and Branch is that without the remote.
	Name, Branch string
	Remote       bool
	// Commit is the last that both have. It is empty if they have none in this clone.
	Commit string
}
