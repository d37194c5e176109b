package cite

import (
	"strings"

	"github.com/cairn/cairn/schemas"
)

// maxWritten bounds what is kept of a commit that rewrote the whole project.
const maxWritten = 500

type loggedCommit struct {
	id      string
	left    bool // it is on the left side of a range such as old...new
	changes []change
	written []string // the project's files that it added or changed
}

// change is what a commit did to one file. For a deletion, to is "".
type change struct {
	from, to string
	added    bool
}

// parseLog reads the output of `git log -z --name-status --format=%m%H`.
func parseLog(out string) []loggedCommit {
	var commits []loggedCommit
	fields := strings.Split(out, "\x00")
	for at := 0; at < len(fields); at++ {
		field := strings.TrimSpace(fields[at])
		if strings.HasPrefix(field, "<") || strings.HasPrefix(field, ">") {
			commits = append(commits, loggedCommit{id: field[1:], left: field[0] == '<'})
			continue
		}
		if field == "" || len(commits) == 0 || at+1 == len(fields) {
			continue
		}
		at++
		next := change{from: fields[at], to: fields[at], added: field == "A"}
		if field == "D" {
			next.to = ""
		} else if field[0] == 'R' && at+1 < len(fields) {
			at++
			next.to = fields[at]
		}
		commit := &commits[len(commits)-1]
		commit.changes = append(commit.changes, next)
		if next.to != "" && len(commit.written) < maxWritten && !strings.HasPrefix(next.to, schemas.Folder+"/") {
			commit.written = append(commit.written, next.to)
		}
	}
	return commits
}
