package schemas

// Commits is what git knows of how HEAD got from a base commit to where it is.
type Commits struct {
	// List has the commits that HEAD has and the base has not, HEAD first.
	List []Commit
	// Parents covers those, and the commits that an arrival started from.
	Parents map[string][]string
	// Arrivals are the clones, fast-forwards and rebases that git's reflog remembers.
	Arrivals []Arrival
	// MadeHere holds the commits that were made in this clone, on the present branch.
	MadeHere map[string]bool
	// SideMerges are the merges, in this worktree, of branches other than a trunk such as main.
	SideMerges []Merge
	// SideFiles are the files that this worktree has committed on such branches since the base.
	SideFiles []string
}

// Merge is an arrival, with the address of the person who asked for it.
type Merge struct {
	Arrival
	By string
}

// Commit is one commit, with the project's files that it changed. Those of a merge differ from all of its parents.
type Commit struct {
	ID     string
	Author string
	Files  []string
}

// Arrival brought in the commits that To has and From has not. From is empty for a clone.
type Arrival struct{ From, To string }
