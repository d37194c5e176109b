package git

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/lazy"
)

// How the reflog words the moves that matter. Git does not translate these.
var (
	fastForwarded = lazy.Regexp(`^(pull|merge)\b.*: Fast-forward`)
	cloned        = lazy.Regexp(`^clone: `)
	switched      = lazy.Regexp(`^checkout: moving from (\S+) to (\S+)$`)
	rebaseBegun   = lazy.Regexp(`^(pull|rebase)\b[^:]*: checkout `)
	rebasedOnto   = lazy.Regexp(`^(?:pull|rebase)\b.*: refs/heads/\S+ onto ([0-9a-f]+)$`)
	committed     = lazy.Regexp(`^(commit|cherry-pick|revert|am)\b`)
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
	ofHead := r.reflog("HEAD")
	r.readReflogs(&commits, base, head.Branch, ofHead)
	commits.SideMerges = sideMerges(commits, ofHead)
	commits.SideFiles, err = r.sideFiles(commits, base, ofHead)
	if err != nil {
		return commits, err
	}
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
	by      string
	subject string
}

// reflog gives a ref's latest moves, newest first. A repository need not keep any.
func (r Repo) reflog(ref string) []reflogEntry {
	lines, _ := r.Fields("log", "-z", "--walk-reflogs", "--max-count=5000", "--format=%H %ge %gs", ref, "--")
	entries := make([]reflogEntry, len(lines))
	for i, line := range lines {
		entries[i].To, line, _ = strings.Cut(line, " ")
		entries[i].by, entries[i].subject, _ = strings.Cut(line, " ")
		if i > 0 {
			entries[i-1].From = entries[i].To
		}
	}
	return entries
}

func (r Repo) readReflogs(commits *schemas.Commits, base, branch string, ofHead []reflogEntry) {
	arrived := func(from, to string) {
		_, since := commits.Parents[to]
		if since {
			commits.Arrivals = append(commits.Arrivals, schemas.Arrival{From: from, To: to})
		}
	}
	for _, entry := range ofHead {
		moved := fastForwarded().MatchString(entry.subject) || rebaseBegun().MatchString(entry.subject)
		if cloned().MatchString(entry.subject) || branch == "" && moved {
			arrived(entry.From, entry.To)
		}
	}
	// HEAD's log also tells of other branches, which may have taken in this one's commits.
	for _, entry := range r.lineOf(branch, base, ofHead) {
		onto := rebasedOnto().FindStringSubmatch(entry.subject)
		switch {
		case committed().MatchString(entry.subject):
			commits.MadeHere[entry.To] = true
		case fastForwarded().MatchString(entry.subject):
			arrived(entry.From, entry.To)
		case onto != nil:
			arrived(entry.From, onto[1])
		}
	}
}

// lineOf gives the moves of a branch and, up to each fork, of the branches that it was started from.
func (r Repo) lineOf(branch, base string, ofHead []reflogEntry) (line []reflogEntry) {
	fork := ""
	for seen := map[string]bool{"": true}; !seen[branch] && fork != base; {
		seen[branch] = true
		entries := r.reflog("refs/heads/" + branch)
		start := slices.IndexFunc(entries, func(entry reflogEntry) bool { return fork == "" || entry.To == fork })
		if start < 0 {
			break
		}
		line = append(line, entries[start:]...)
		fork = entries[len(entries)-1].To
		branch = startedFrom(branch, fork, ofHead)
	}
	return line
}

// startedFrom names the branch that was checked out when another was made at its tip, or gives "".
func startedFrom(branch, fork string, ofHead []reflogEntry) string {
	for _, entry := range slices.Backward(ofHead) {
		names := switched().FindStringSubmatch(entry.subject)
		if names != nil && names[2] == branch && entry.From == fork && entry.To == fork {
			return names[1]
		}
	}
	return ""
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
