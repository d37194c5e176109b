package git

import (
	"path/filepath"
	"strings"
)

// Tip gives the commit that a local branch is at, or "". The name may come from a record, so it is not trusted.
func (r Repo) Tip(branch string) string {
	if !filepath.IsLocal(branch) || strings.Contains(branch, "..") {
		return ""
	}
	ref := "refs/heads/" + branch
	commit, loose := readLine(filepath.Join(r.CommonDir, ref))
	if !loose {
		commit = r.packedRef(ref)
	}
	if _, reftable := readLine(filepath.Join(r.CommonDir, "reftable", "tables.list")); reftable {
		out, _ := r.Run("show-ref", "--verify", "--hash", ref)
		commit = strings.TrimSpace(string(out))
	}
	if !IsCommitID(commit) {
		return ""
	}
	return commit
}
