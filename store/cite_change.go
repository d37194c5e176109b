package store

import (
	"iter"
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/schemas/citeref"
	"github.com/cairn/cairn/store/disk"
	"github.com/cairn/cairn/store/internal/cite"
	"github.com/cairn/cairn/store/internal/git"
)

const (
	// commitsSearched bounds each of the two runs of commits in which a cite's old text is looked for.
	commitsSearched = 8
	earlierBudget   = 8 << 20 // bytes
)

// earlierKey is all that decides which version of a file git has for a cite.
type earlierKey struct {
	cite schemas.Cite
	at   cite.GitPosition
}

// Change gives what changed under a stale cite, as a numbered diff with secrets redacted.
// If git never saw the text that was pinned, known is false and no line is marked.
func (v *Cites) Change(c schemas.Cite) (diff string, known bool) {
	key := earlierKey{c, v.gitPosition()}
	earlier, asked := v.p.earlier.Get(key)
	if !asked && v.p.repo.Exists() {
		earlier = cite.Earlier(c, v.versions(c))
		v.p.earlier.Put(key, earlier, len(earlier)+1024, earlierBudget)
	}
	return v.p.cites.judge.Change(citedFiles{v.s.Files}, c, earlier), earlier != nil
}

// StaleAtHead reports whether a commit since the pin has taken the cited text out of its file.
func (v *Cites) StaleAtHead(c schemas.Cite) bool {
	head := v.s.Git().Commit
	if c.Commit == "" || c.Commit == head {
		return false
	}
	text := citedFiles{v.s.Files}.At(head, citeref.Path(c.Ref))
	return text != nil && cite.Earlier(c, slices.Values([][]byte{text})) == nil
}

// versions gives the texts that git has of a cited file, the likeliest first. A note is often
// learnt on uncommitted work, so after the commit of the pin come those that followed, the index, and the latest.
func (v *Cites) versions(c schemas.Cite) iter.Seq[[]byte] {
	path := citeref.Path(c.Ref)
	changing := func(commits string) []string {
		out, _ := v.p.repo.Run("--literal-pathspecs", "rev-list", "--max-count=1000", commits, "--", path) // A commit that git lacks has none.
		return strings.Fields(string(out))
	}
	return func(yield func([]byte) bool) {
		offer := func(commits ...string) (more bool) {
			return !slices.ContainsFunc(commits[:min(len(commits), commitsSearched)], func(commit string) bool {
				text, err := v.p.repo.Run("cat-file", "blob", commit+":./"+path)
				return err == nil && !yield(disk.Text(text))
			})
		}
		const index = ""
		if git.IsCommitID(c.Commit) {
			if !offer(c.Commit) {
				return
			}
			since := changing(c.Commit + "..HEAD")
			slices.Reverse(since)
			if !offer(since...) {
				return
			}
		}
		if offer(index) {
			offer(changing("HEAD")...)
		}
	}
}
