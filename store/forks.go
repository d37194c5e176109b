package store

import (
	"path"
	"strings"

	"github.com/cairn/cairn/schemas"
	"github.com/cairn/cairn/store/internal/git"
	"github.com/cairn/cairn/store/record"
)

// Forks says where HEAD left the branch's upstream, and the default branch.
func (v *Repo) Forks() schemas.Forks {
	head := v.s.Git()
	if head.Commit == "" {
		return schemas.Forks{}
	}
	return v.p.repo.Forks(head.Branch)
}

// RulesDeletedSince gives the contract's items that a commit had and the files have not, as they were then.
func (v *Repo) RulesDeletedSince(commit string) (items []*schemas.Item) {
	if !git.IsCommitID(commit) {
		return nil
	}
	files, _ := v.p.repo.Fields("diff-index", "-z", "--relative", "--no-renames", "--diff-filter=D", "--name-only", commit, "--", schemas.Folder+"/"+schemas.KindRule.Dir())
	for _, file := range files {
		id := strings.TrimSuffix(path.Base(file), path.Ext(file))
		if file != schemas.KindRule.Path(id) || v.s.Item(id) != nil { // Git also lists a file that it only stopped tracking.
			continue
		}
		data, _ := v.p.repo.Run("cat-file", "blob", commit+":./"+file)
		if item, _ := record.ParseItem(id, data); item != nil {
			items = append(items, item)
		}
	}
	return items
}
