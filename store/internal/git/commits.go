package git

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// How the reflog words the moves that matter. Git does not translate these.
var (
	fastForwarded = regexp.MustCompile(`^(pull|merge)\b.*: Fast-forward|^clone: `)
	rebaseBegun   = regexp.MustCompile(`^(pull|rebase)\b[^:]*: checkout `)
	rebasedOnto   = regexp.MustCompile(`^(?:pull|rebase)\b.*: refs/heads/\S+ onto ([0-9a-f]+)$`)
	committed     = regexp.MustCompile(`^(commit|cherry-pick|revert|am)\b`)
)

// Commits says how head came from base.
func (r Repo) Commits(base string, head schemas.GitState) (schemas.Commits, error) {
	commits := schemas.Commits{Parents: map[string][]string{}, MadeHere: map[string]bool{}}
	if !IsCommitID(base) || !IsCommitID(head.Commit) {
		return commits, fmt.Errorf("%q is not a commit id", base)
	}
	out, err := r.Run("log", "-z", "--topo-order", "--format=%x00%x01%H %P%x01%ae", "--name-only", "-c", "--root",
		"--no-renames", "--no-relative", "--ignore-submodules=none", head.Commit, "^"+base, "--")
	if err != nil {
		return commits, err
	}
	for _, entry := range strings.Split(string(out), "\x00\x01")[1:] {
		fields := strings.Split(entry, "\x00")
		graph, author, _ := strings.Cut(fields[0], "\x01")
		ids := strings.Fields(graph)
		if len(ids) == 0 {
			continue
		}
		commits.Parents[ids[0]] = ids[1:]
		commits.List = append(commits.List, schemas.Commit{ID: ids[0], Author: author, Files: r.inProject(fields[1:])})
	}
	r.readReflogs(&commits, head.Branch)
	return commits, r.addStartingPoints(&commits, base)
}

// inProject gives those of a commit's paths that are the project's, from its root.
func (r Repo) inProject(paths []string) (files []string) {
	prefix := strings.TrimPrefix(r.Prefix()+"/", "/")
	for _, path := range paths {
		file, inside := strings.CutPrefix(strings.TrimPrefix(path, "\n"), prefix)
		if inside && file != "" {
			files = append(files, file)
		}
	}
	return files
}

// reflogEntry is one move of a ref.
type reflogEntry struct {
	schemas.Arrival
	subject string
}

// reflog gives a ref's latest moves, newest first. A repository need not keep any.
func (r Repo) reflog(ref string) []reflogEntry {
	lines, _ := r.Fields("log", "-z", "--walk-reflogs", "--max-count=5000", "--format=%H %gs", ref, "--")
	entries := make([]reflogEntry, len(lines))
	for i, line := range lines {
		entries[i].To, entries[i].subject, _ = strings.Cut(line, " ")
		if i > 0 {
			entries[i-1].From = entries[i].To
		}
	}
	return entries
}

func (r Repo) readReflogs(commits *schemas.Commits, branch string) {
	arrived := func(from, to string) {
		_, since := commits.Parents[to]
		if since {
			commits.Arrivals = append(commits.Arrivals, schemas.Arrival{From: from, To: to})
		}
	}
	for _, entry := range r.reflog("HEAD") {
		if fastForwarded.MatchString(entry.subject) || branch == "" && rebaseBegun.MatchString(entry.subject) {
			arrived(entry.From, entry.To)
		}
	}
	if branch == "" {
		return
	}
	// Only the branch's own log says where it stood before a rebase that was started from elsewhere.
	for _, entry := range r.reflog("refs/heads/" + branch) {
		if committed.MatchString(entry.subject) {
			commits.MadeHere[entry.To] = true
		} else if onto := rebasedOnto.FindStringSubmatch(entry.subject); onto != nil {
			arrived(entry.From, onto[1])
		}
	}
}

// addStartingPoints adds the parents of the commits that HEAD has left behind, as a rebase does.
func (r Repo) addStartingPoints(commits *schemas.Commits, base string) error {
	var left []string
	for _, arrival := range commits.Arrivals {
		_, known := commits.Parents[arrival.From]
		if !known && arrival.From != "" && arrival.From != base {
			left = append(left, arrival.From)
		}
	}
	if len(left) == 0 {
		return nil
	}
	out, err := r.Run(slices.Concat([]string{"rev-list", "--parents", "^" + base}, left, []string{"--"})...)
	for line := range strings.Lines(string(out)) {
		ids := strings.Fields(line)
		commits.Parents[ids[0]] = ids[1:]
	}
	return err
}
