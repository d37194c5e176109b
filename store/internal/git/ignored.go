package git

import (
	"path"
	"slices"
	"strings"
)

// NewlyIgnored lists what git ignores by a line that one of the changed files has gained since a commit.
// A folder that is ignored whole is one entry. It starts no process unless a .gitignore is among the files.
func (r Repo) NewlyIgnored(base string, changed []string) (files []string) {
	// The lines that each had, under its name from the top of the worktree, which is how git reports it.
	before := map[string][]string{}
	for _, file := range changed {
		if path.Base(file) != ".gitignore" {
			continue
		}
		var text []byte
		if IsCommitID(base) {
			text, _ = r.Run("cat-file", "blob", base+":./"+file) // A file that the commit lacks had no line.
		}
		lines := strings.Split(strings.TrimPrefix(string(text), "\ufeff"), "\n")
		for i, line := range lines {
			lines[i] = strings.TrimSpace(line)
		}
		before[path.Join(r.Prefix(), file)] = lines
	}
	if len(before) == 0 {
		return nil
	}

	ignored, _ := r.Fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory", "--", notRecords)
	explain := r.Command("check-ignore", "-z", "--verbose", "--stdin")
	explain.Stdin = strings.NewReader(strings.Join(ignored, "\x00"))
	out, _ := explain.Output() // It fails when none is ignored.
	for fields := strings.Split(string(out), "\x00"); len(fields) >= 4; fields = fields[4:] {
		source, pattern, file := fields[0], fields[2], fields[3]
		lines, edited := before[source]
		if edited && !slices.Contains(lines, strings.TrimSpace(pattern)) {
			files = append(files, strings.TrimSuffix(file, "/"))
		}
	}
	return files
}
