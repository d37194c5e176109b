package store

// NewlyIgnored lists the files and folders that git ignores because of what a changed .gitignore has gained since a commit.
func (v *Repo) NewlyIgnored(base string, changed []string) []string {
	return v.p.repo.NewlyIgnored(base, changed)
}

// Uncommitted gives those of the files that differ from HEAD, or that git neither tracks nor ignores.
func (v *Repo) Uncommitted(files []string) ([]string, error) { return v.p.repo.Uncommitted(files) }
