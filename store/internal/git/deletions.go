package git

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// commitsSearched bounds the time that a long history takes.
const commitsSearched = 2000

// Deletions lists the files that the latest commits of HEAD's own line took away, the latest first.
func (r Repo) Deletions(head string) ([]schemas.Deletion, error) {
	commits, err := r.Run("rev-list", "--first-parent", "--parents", "--max-count="+strconv.Itoa(commitsSearched), head, "--")
	if err != nil {
		return nil, err
	}
	var pairs bytes.Buffer // Each commit is compared with its first parent alone.
	for row := range strings.Lines(string(commits)) {
		if ids := strings.Fields(row); len(ids) > 1 {
			pairs.WriteString(ids[0] + " " + ids[1] + "\n")
		}
	}
	command := r.Command("diff-tree", "--stdin", "-r", "-z", "--relative", "--no-renames", "--diff-filter=D", "--name-status")
	command.Stdin = &pairs
	out, err := command.Output()
	var deletions []schemas.Deletion
	var commit string
	fields := strings.Split(string(out), "\x00")
	for i := 0; i+1 < len(fields); i++ {
		if fields[i] != "D" {
			commit = strings.TrimSpace(fields[i])
			continue
		}
		i++
		deletions = append(deletions, schemas.Deletion{Path: fields[i], Commit: commit})
	}
	return deletions, err
}

// Moves gives the new place of each file that a commit moved. With no commit, it gives the staged moves.
func (r Repo) Moves(commit string) map[string]string {
	compare := []string{"diff", "HEAD"}
	if commit != "" {
		compare = []string{"diff", commit + "^", commit}
	}
	fields, _ := r.Fields(append(compare, onlyRenames...)...)
	return renamesIn(fields)
}
