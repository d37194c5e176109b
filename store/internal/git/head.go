package git

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"

	"github.com/cairn/cairn/schemas"
)

// Head reads the branch and commit with no process, since every call needs them.
func (r Repo) Head() schemas.GitState {
	if !r.Exists() {
		return schemas.GitState{}
	}
	head, _ := readLine(filepath.Join(r.Dir, "HEAD"))
	if IsCommitID(head) {
		return schemas.GitState{Commit: head}
	}
	ref, symbolic := strings.CutPrefix(head, "ref: ")
	if !symbolic || ref == "refs/heads/.invalid" { // The latter marks a reftable, which only git can read.
		return r.headFromGit()
	}
	state := schemas.GitState{Branch: strings.TrimPrefix(ref, "refs/heads/")}
	commit, loose := readLine(filepath.Join(r.CommonDir, ref))
	if !loose {
		commit = r.packedRef(ref)
	}
	if commit != "" && !IsCommitID(commit) {
		return r.headFromGit()
	}
	state.Commit = commit
	return state
}

func (r Repo) packedRef(ref string) string {
	packed, _ := os.ReadFile(filepath.Join(r.CommonDir, "packed-refs"))
	before, _, found := bytes.Cut(packed, []byte(" "+ref+"\n"))
	if !found {
		return ""
	}
	return string(before[bytes.LastIndexByte(before, '\n')+1:])
}

func (r Repo) headFromGit() schemas.GitState {
	// Each fails, with no output, in the state where its field should be empty.
	branch, _ := r.Run("symbolic-ref", "--quiet", "--short", "HEAD")
	commit, _ := r.Run("rev-parse", "--quiet", "--verify", "HEAD")
	return schemas.GitState{Branch: string(bytes.TrimSpace(branch)), Commit: string(bytes.TrimSpace(commit))}
}

// HeadFolders are the folders whose files say where HEAD points.
func (r Repo) HeadFolders() []string {
	if !r.Exists() {
		return nil
	}
	folders := []string{r.Dir}
	for _, dir := range []string{
		filepath.Join(r.CommonDir, "reftable"),
		filepath.Join(r.CommonDir, "refs", "heads", filepath.Dir(r.Head().Branch)),
		filepath.Join(r.Dir, "logs"), // It tells of a commit even while the branch's own folder is packed away.
	} {
		if info, err := os.Stat(dir); err == nil && info.IsDir() {
			folders = append(folders, dir)
		}
	}
	return folders
}
