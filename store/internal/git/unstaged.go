package git

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// UnstagedRenames maps each tracked file that is gone from the disk to the untracked file that git would take for its
// new name. It looks only if a file under one of the paths is gone.
func (r Repo) UnstagedRenames(under []string) (map[string]string, error) {
	deleted, err := r.Fields(append([]string{"--literal-pathspecs", "ls-files", "-z", "--deleted", "--"}, under...)...)
	if len(deleted) == 0 {
		return nil, err
	}
	// Git pairs only the files that an index knows, so a copy of it is told of the new ones.
	folder, err := os.MkdirTemp("", "cairn-index-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(folder)
	index, err := os.ReadFile(filepath.Join(r.Dir, "index"))
	if err != nil {
		return nil, err
	}
	copied := filepath.Join(folder, "index")
	if err := os.WriteFile(copied, index, 0o600); err != nil {
		return nil, err
	}
	run := func(args ...string) ([]byte, error) {
		command := r.command([]string{"-c", "core.splitIndex=false", "-c", "core.hooksPath=" + folder}, args...)
		command.Env = append(command.Env, "GIT_INDEX_FILE="+copied)
		return command.Output()
	}
	// One file that cannot be added, such as a repository with no commit, leaves the others to compare.
	_, _ = run("add", "--intent-to-add", "--ignore-removal", "--ignore-errors", "--", ".")
	out, err := run(slices.Concat([]string{"diff", "--no-ext-diff"}, onlyRenames)...)
	return renamesIn(strings.Split(string(out), "\x00")), err
}
