package git

import (
	"slices"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// usualDefaults are what a default branch is called, where no remote says which it is.
var usualDefaults = []string{"main", "master", "trunk"}

// Forks says where HEAD left the branch's upstream, and the default branch.
func (r Repo) Forks(branch string) schemas.Forks {
	var forks schemas.Forks
	remote := "origin"
	if branch != "" {
		upstream := r.line("for-each-ref", "--format=%(upstream)%00%(upstream:remotename)%00%(upstream:remoteref)", "refs/heads/"+branch)
		if fields := strings.Split(upstream, "\x00"); len(fields) == 3 && fields[0] != "" {
			forks.Upstream = r.fork(fields[0], strings.TrimPrefix(fields[2], "refs/heads/"))
			forks.Pushed = slices.ContainsFunc(r.reflog(fields[0]), func(entry reflogEntry) bool { return entry.subject == "update by push" })
			if fields[1] != "." {
				remote = fields[1]
			}
		}
	}
	forks.Default = r.defaultFork(schemas.Union([]string{remote}, "origin"))
	return forks
}

func (r Repo) defaultFork(remotes []string) schemas.Fork {
	var folders []string
	for _, remote := range remotes {
		folder := "refs/remotes/" + remote + "/"
		ref := r.line("symbolic-ref", "--quiet", folder+"HEAD")
		if ref != "" {
			return r.fork(ref, strings.TrimPrefix(ref, folder))
		}
		folders = append(folders, folder)
	}
	for _, folder := range append(folders, "refs/heads/") {
		for _, name := range usualDefaults {
			if r.line("show-ref", "--verify", "--hash", folder+name) != "" {
				return r.fork(folder+name, name)
			}
		}
	}
	return schemas.Fork{}
}

func (r Repo) fork(ref, branch string) schemas.Fork {
	name, remote := strings.CutPrefix(ref, "refs/remotes/")
	if !remote {
		name = branch
	}
	return schemas.Fork{Name: name, Branch: branch, Remote: remote, Commit: r.line("merge-base", "HEAD", ref)}
}

// line gives the one line that a query prints, or "" if it finds nothing, which git reports as a failure.
func (r Repo) line(args ...string) string {
	out, _ := r.Run(args...)
	return strings.TrimSpace(string(out))
}
