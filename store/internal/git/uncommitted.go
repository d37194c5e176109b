package git

// Uncommitted gives those of the files that differ from HEAD, or that git neither tracks nor ignores.
func (r Repo) Uncommitted(files []string) ([]string, error) {
	entries, err := r.Fields(append([]string{"--literal-pathspecs", "status", "-z", "--porcelain", "--no-renames", "--untracked-files=all", "--"}, files...)...)
	const statusWidth = len("XY ")
	for i, entry := range entries {
		entries[i] = entry[statusWidth:]
	}
	return r.inProject(entries), err
}
