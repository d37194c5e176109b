package git

import (
	"os"
	"path/filepath"
	"strings"
)

// hiddenEdits lists the edited files that git was told not to look at, by assume-unchanged or skip-worktree.
// A check still reads them.
func (r Repo) hiddenEdits() ([]string, error) {
	entries, err := r.Fields("ls-files", "-z", "-v", "--stage", "--", notRecords)
	if err != nil {
		return nil, err
	}
	var files, indexed, edited []string
	for _, entry := range entries {
		about, file, _ := strings.Cut(entry, "\t")
		if about[0] == 'H' || about[0] == 'M' {
			continue
		}
		fields := strings.Fields(about) // the tag, the mode, the content's id and the stage
		info, err := os.Lstat(filepath.Join(r.Work, file))
		switch {
		case err != nil && fields[0] == "h": // Under the other tags, a sparse checkout has left it out.
			edited = append(edited, file)
		case err == nil && info.Mode().IsRegular() && !strings.ContainsAny(file, "\r\n"):
			files = append(files, file)
			indexed = append(indexed, fields[2])
		}
	}
	if len(files) == 0 {
		return edited, nil
	}

	var paths strings.Builder
	for _, file := range files {
		paths.WriteString(filepath.Join(r.Work, file) + "\n")
	}
	hash := r.Command("hash-object", "--stdin-paths")
	hash.Stdin = strings.NewReader(paths.String())
	out, err := hash.Output()
	for i, present := range strings.Fields(string(out)) {
		if present != indexed[i] {
			edited = append(edited, files[i])
		}
	}
	return edited, err
}
